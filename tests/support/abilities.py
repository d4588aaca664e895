"""Small definitions and stand-ins that the ability tests share."""

from sheliak.abilities import Ability, Attribute, AttributeSet, Effect
from sheliak.core import Component, MontagePlayer, Signal, forever

HEALTH = AttributeSet(
    attributes={"Health": Attribute(value=100, min=0, max="MaxHealth"), "MaxHealth": 100}
)


def change(attribute, **operation):
    return Effect(modifiers=[{"attribute": attribute, **operation}])


def buff(attribute, duration="infinite", stacking=None, **operation):
    modifiers = [{"attribute": attribute, **operation}]
    return Effect(duration=duration, stacking=stacking, modifiers=modifiers)


def burn(duration=3, period=1, amount=10, **more):
    modifiers = [{"attribute": "Damage", "add": amount}]
    return Effect(duration=duration, period=period, modifiers=modifiers, **more)


def hear_cues(world):
    cues = []
    world.scene.cues.tap.connect(cues.append)
    return cues


def scripted(script, **fields):
    """An ability whose `run` is the coroutine function `script(use)`."""

    class Scripted(Ability):
        async def run(self, use):
            await script(use)

    return Scripted(**fields)


class Endless(Ability):
    async def run(self, use):
        use.commit()
        await forever()


class Body:
    def __init__(self, id=None, position=(0, 0, 0)):
        self.id, self.position = id, position


class FakePlayback:
    def __init__(self, montage):
        self.montage, self.closed = montage, False
        self.events, self.ended = Signal(), Signal()

    def close(self, finished=False):
        if not self.closed:
            self.closed = True
            self.ended.emit(finished)


class FakePlayer(Component, MontagePlayer):
    playback = None

    def play(self, montage, rate=1.0):
        self.playback = FakePlayback(montage)
        return self.playback
