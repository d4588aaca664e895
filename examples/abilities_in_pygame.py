"""Abilities inside a plain pygame loop: pygame draws and reads keys, Sheliak keeps the rules.

pip install pygame-ce
python examples/abilities_in_pygame.py   arrows move, Space casts a ring of fire
"""

from dataclasses import dataclass

import pygame

from sheliak.abilities import Ability, Activation, Attribute, Effect, Modifier, World

BURN = Effect(
    duration=3,
    period=0.25,
    granted_tags=["Status.Burning"],
    modifiers=[Modifier(attribute="Damage", add=5)],
)
MEDITATE = Effect(duration="infinite", period=0.1, modifiers=[Modifier(attribute="Mana", add=1)])


@dataclass(eq=False)
class Sprite:
    """Any object of yours can be an avatar."""

    position: pygame.Vector2


class RingOfFire(Ability):
    cost: dict[str, float] = {"Mana": 40}  # noqa: RUF012 - a definition copies its defaults
    cooldown: float = 1
    owned_tags: tuple[str, ...] = ("Status.Casting",)
    radius: float = 130

    async def run(self, use: Activation) -> None:
        use.commit()
        await use.wait(0.3)  # The loop goes on meanwhile.
        for other in use.world.systems:
            near = other.avatar.position.distance_to(use.avatar.position) < self.radius
            if near and other is not use.system:
                use.apply(BURN, other)


def main():
    world = World()
    mage = world.add(Sprite(pygame.Vector2(200, 200)), Mana=Attribute(value=100, max=100))
    mage.apply(MEDITATE)
    spell = mage.grant(RingOfFire)
    orcs = [world.add(Sprite(pygame.Vector2(x, 240)), Health=100) for x in (280, 420, 540)]

    pygame.init()
    screen, clock = pygame.display.set_mode((640, 400)), pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return mage, orcs
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                outcome = spell.activate()
                print("Fire!" if outcome else f"Not now: {outcome.reason}")
        dt, keys = clock.tick(60) / 1000, pygame.key.get_pressed()
        way = (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        mage.avatar.position += pygame.Vector2(way) * 200 * dt
        world.advance(dt)

        screen.fill("#1c2333")
        if mage.tags.has("Status.Casting"):
            pygame.draw.circle(screen, "orange", mage.avatar.position, spell.ability.radius, 4)
        draw(screen, mage, "deepskyblue", mage["Mana"])
        for orc in orcs:
            colour = "orangered" if orc.tags.has("Status.Burning") else "olivedrab3"
            draw(screen, orc, colour if orc["Health"] else "gray30", orc["Health"])
        pygame.display.flip()


def draw(screen, system, colour, percent):
    x, y = system.avatar.position
    pygame.draw.circle(screen, colour, (x, y), 16)
    pygame.draw.rect(screen, colour, (x - 20, y - 28, 0.4 * percent, 5))


if __name__ == "__main__":
    main()
