"""Ask a balance question of bots: how much deadlier is the game if the rifle hits harder?"""

from sheliak import Match

for damage in (6, 40):
    # The same seed and content give the same match, so only the change makes the difference.
    change = f"shooter:items/rifle.weapon.damage={damage}"
    with Match("elimination", seed=1, bots=8, overrides=[change]) as match:
        match.run(30)
        print(f"Rifle damage {damage}: {sum(match.scores.values())} kills in {match.time:.0f} s")
