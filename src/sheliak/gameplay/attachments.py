"""An actor that rides on another, as a flag does on its carrier."""

from math import cos, radians, sin

from sheliak.core import Actor, Component, Message, TickStage, Tracer, Triple, Vec3, replicated

from .zones import Zone

_DOWN = (0.0, 0.0, -1.0)
_KNEE = Vec3(z=0.5)
_LONGEST_DROP = 50.0


class Attached(Component):
    """`game.attach` adds it. The actor drops to the ground as its carrier dies or goes."""

    tick_stage = TickStage.ANIMATION

    carrier_id: int = replicated(0)
    offset: Triple = replicated((0.0, 0.0, 0.0))
    """Right, forward and up of the carrier."""

    @property
    def carrier(self) -> Actor | None:
        return self.scene.actors.get(self.carrier_id)

    def on_attach(self) -> None:
        if self.scene.authority:
            self.listen("Death.Started", self._on_death)
            self.handles.add(self.scene.removing.connect(self._on_removing))

    def tick(self, dt: float) -> None:
        if self.scene.authority and (carrier := self.carrier) is not None:
            self.actor.yaw = carrier.yaw
            move_actor(self.actor, self.place_on(carrier.position, carrier.yaw))

    def place_on(self, position: Vec3, yaw: float) -> Vec3:
        right, forward, up = self.offset
        cosine, sine = cos(radians(yaw)), sin(radians(yaw))
        return position + Vec3(right * cosine - forward * sine, right * sine + forward * cosine, up)

    def drop(self) -> None:
        """Leave it on the ground under the carrier, since its own place may be in a wall."""
        actor, tracer = self.actor, self.scene.find(Tracer)
        if (carrier := self.carrier) is not None:
            start = carrier.position + _KNEE
            ground = tracer and tracer.trace(start, _DOWN, _LONGEST_DROP, pawns=False)
            move_actor(actor, ground.position if ground else carrier.position)
        actor.remove(self)
        self.scene.messages.send("Actor.Detached", actor=actor.id, carrier=self.carrier_id)

    def _on_death(self, death: Message) -> None:
        if death.actor == self.carrier_id:
            self.drop()

    def _on_removing(self, actor: Actor) -> None:
        if actor.id == self.carrier_id:
            self.drop()


def move_actor(actor: Actor, position: Triple) -> None:
    actor.position = Vec3(*position)
    if zone := actor.find(Zone):
        zone.moved()
