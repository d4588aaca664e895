"""Play a match from Python, with no window: the way in for an agent of your own."""

from sheliak import Command, Match

with Match("elimination", seed=1, bots=3) as match:
    me = match.join("Ada")
    shots = []

    def note(shot):
        if me.pawn is not None and shot.actor == me.pawn.id:
            shots.append(shot)

    match.listen("Weapon.Fired", note)
    for tick in range(10 * match.tick_rate):
        # Run in a circle with the trigger held. A command is all that a human or a bot can send.
        command = Command(move=(0, 1), yaw=tick * 2, held=("Input.Weapon.Fire",))
        match.step({me: command})
    print(f"Ada fired {len(shots)} shots in {match.time:.0f} s. Hash: {match.hash()}.")
