"""Save in the middle of a poisoning: the loaded world ends just as the first one does."""

from sheliak.abilities import Effect, Modifier, World

# A save names an effect by its id, so you can tune its numbers and still load old saves.
POISON = Effect(id="poison", duration=6, period=1, modifiers=[Modifier(attribute="Damage", add=8)])

world = World()
world.add(name="knight", Health=100).apply(POISON)
world.advance(2.5)
text = world.save()  # Versioned JSON, to keep wherever you like.

for label, one in [("first", world), ("loaded", World.load(text, [POISON]))]:
    (knight,) = one.systems
    before = knight["Health"]
    one.advance(10)
    print(f"In the {label} world, health goes from {before:g} to {knight['Health']:g}.")
