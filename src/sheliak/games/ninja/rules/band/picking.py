"""Choosing a ninja. The match decides; a selection screen only draws `Pick` and sends requests."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.core import Cue, Handle, HandleGroup, Message, Scene, Tag, replicated
from sheliak.gameplay import (
    Game,
    PawnData,
    Player,
    PlayerRequest,
    Refused,
    Script,
    on_request,
    saved,
)
from sheliak.gameplay.maps import Start

from .surroundings import Seconds

_WHILE_CHOOSING = ("Status.Choosing", "Status.Rooted", "Status.Immune.Damage")


class PickNinja(PlayerRequest):
    request_name = "pick"

    ninja: str | None = None
    """With none, the one on show."""
    ready: bool = True
    """If false, it only previews."""


class Pick(Script):
    """On a player state. Takes the request `PickNinja`.

    Everyone joins with a ninja that nobody else has. Until the level starts, a bot gives its
    own up to a human.
    """

    ninjas: Annotated[tuple[PawnData, ...], Field(max_length=16)] = ()
    cue: Tag | None = None

    ninja: str = saved(replicated(""))
    choosing: bool = replicated(False)
    ready: bool = replicated(False)
    taken: tuple[str, ...] = replicated(())
    """The ninjas that other humans have settled on; for a latecomer, those of bots too."""
    deadline_tick: int | None = replicated(None)

    def on_attach(self) -> None:
        self._held = HandleGroup()
        self.handles.on_close(lambda: self._held.close())
        self._brought = self._late = False
        self._roster = {_name_of(data.id): data for data in self.ninjas}
        self.listen("Player.Joined", self._on_joined)
        self.listen("Player.Left", lambda _: self._note_taken())

    @property
    def player(self) -> Player:
        return self.actor.get(Player)

    def on_restored(self) -> None:
        """A ninja who comes from another level is not chosen again."""
        name, self.ninja = self.ninja, ""
        self.ready = self._brought = True
        self._become(name if name in self._roster else self._free())
        self.close_screen()

    def open(self, deadline_tick: int) -> None:
        if self._brought:
            return
        self.choosing, self.ready, self.deadline_tick = True, self.player.bot, deadline_tick
        self._held.close()
        self._held = HandleGroup()
        self._held.add(self.player.abilities.tags.grant(*_WHILE_CHOOSING))

    def open_late(self, seconds: float) -> None:
        """Let a human who joins a level under way choose, while the others play on."""
        if self._brought or self.player.bot or not self._roster or self.game.state.decided:
            return
        clock, self._late = self.scene.clock, True
        self.open(clock.tick_at(clock.now + seconds))
        self._held.add(clock.call_later(seconds, self.settle))
        self._note_taken()

    def settle(self) -> None:
        """Stop choosing, and keep the ninja on show unless a partner got there first."""
        if not self.ready:
            self._confirm(self._free() if self.ninja in self.taken else self.ninja)
        self.close_screen()

    def close_screen(self) -> None:
        self.choosing, self.deadline_tick, self._late = False, None, False
        self._held.close()

    def _on_joined(self, joined: Message) -> None:
        if joined.player == self.actor.id and self._roster:
            # Its pawn is not made yet.
            self.ninja = self._free()
            self.player.pawn_data = self._roster[self.ninja]
            self._note_taken()

    @on_request
    def _on_pick(self, request: PickNinja, _player: Player) -> None:
        name = _name_of(self.ninja if request.ninja is None else request.ninja)
        if not self.choosing or name not in self._roster or name in self.taken:
            raise Refused("That ninja cannot be picked now")
        if request.ready:
            self._confirm(name)
            if self._late:
                self.close_screen()
        else:
            self.ready = False
            self._become(name)

    def _confirm(self, name: str) -> None:
        self.ready = True
        self._become(name)
        self.scene.messages.send("Ninja.Picked", player=self.actor.id, ninja=name)
        if self.cue is not None:
            self.scene.cues.send(Cue(self.cue, actor=self.actor.id))

    def _become(self, name: str) -> None:
        if name != self.ninja:
            self.ninja, self.player.pawn_data = name, self._roster[name]
            pawn = self.player.pawn if self._late else None
            here = None if pawn is None else Start(position=pawn.position, yaw=pawn.yaw)
            self.scene.get(Game).respawn(self.player, opening=True, at=here)
        for other in self._partners():
            other._note_taken()
            gives_way = other.player.bot or (self.ready and other.choosing and not other.ready)
            if gives_way and other.ninja == name and not self.player.bot:
                other._become(other._free())

    def _free(self) -> str:
        held = [other.ninja for other in self._partners()]
        free = [name for name in self._roster if name not in held] or list(self._roster)
        if self.player.bot:
            return self.scene.random["picks"].choice(free)
        usual = self.scene.get(Game).experience.pawn_data
        return next((name for name in free if usual and name == _name_of(usual.id)), free[0])

    def _note_taken(self) -> None:
        self.taken = tuple(
            other.ninja
            for other in self._partners()
            if (not other.choosing and self._late) or (other.ready and not other.player.bot)
        )

    def _partners(self) -> list["Pick"]:
        return [pick for pick in _picks(self.scene) if pick is not self]


class WaitForPicks(Step):
    """A phase's step: lets players choose, until all are ready or the time is up."""

    time_limit: Seconds = 60.0
    late_limit: Seconds = 20.0
    """For whoever joins afterwards. It is never longer than `time_limit`."""

    async def run(self, use: Activation) -> None:
        scene, clock, game = use.scene, use.scene.clock, use.scene.get(Game)
        deadline = clock.tick_at(clock.now + self.time_limit)

        if latecomers := scene.find(_Latecomers):
            latecomers.seconds = 0.0

        def invite(player: Player) -> None:
            if pick := player.actor.find(Pick):
                pick.open(deadline)
                # Also if something else ends the phase.
                use.hold(Handle(pick.close_screen))

        for player in game.players.values():
            invite(player)
        with game.joined.connect(invite):
            while clock.tick < deadline:
                await use.wait()
                if all(pick.ready for pick in _picks(scene)):
                    break
        for pick in _picks(scene):
            pick.settle()
        latecomers = scene.find(_Latecomers) or _Latecomers(scene)
        latecomers.seconds = min(self.late_limit, self.time_limit)


class _Latecomers:
    def __init__(self, scene: Scene) -> None:
        self.seconds = 0.0
        scene.provide(_Latecomers, self)
        scene.handles.add(scene.get(Game).joined.connect(self._invite))

    def _invite(self, player: Player) -> None:
        if self.seconds and (pick := player.actor.find(Pick)):
            pick.open_late(self.seconds)


def _picks(scene: Scene) -> list[Pick]:
    players = scene.get(Game).players.values()
    return [pick for player in players if (pick := player.actor.find(Pick))]


def _name_of(asset_id: str) -> str:
    return asset_id.rpartition("/")[2].rpartition(":")[2].lower()
