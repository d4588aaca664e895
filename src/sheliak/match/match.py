"""One match: an experience, its players and a fixed tick."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sheliak.content import Catalog, ExperienceState, Library, Priority, Role
from sheliak.core import Command, CommandError, Handle, Message, Scene, SheliakError
from sheliak.gameplay.bots.skills import Skill
from sheliak.gameplay.experience import MAX_PLAYERS, Experience
from sheliak.gameplay.game import Game
from sheliak.gameplay.players import Player, clean_name
from sheliak.gameplay.roster import Control, Slot
from sheliak.gameplay.saves.store import SaveSource, SaveStore
from sheliak.gameplay.saves.travel import Trip, arrive

from .catalog import Folder, check_own_features, on_map, open_catalog
from .frames import Viewer, encode, encode_actor
from .recording.journal import Journal
from .recording.schema import Change, Start
from .reloading import Reload, Reloaded

if TYPE_CHECKING:
    from .replica import Replica


class Match:
    """The same seed, content and commands give the same `hash()` at every tick, on one platform.

    `bots` is how many bots join; by default they fill the experience's slots. `skill` names their
    skill, or one for each team. `players` join before the bots do. Features come from `content`
    folders with `overrides`, or from a `catalog` that is already open. Matches on one thread may
    share a `library`, and so skip loading whatever a lease holds there.

    A `roster` takes the place of the experience's: all its slots join, and no bots unasked.

    A `map` takes the place of the experience's own; give replicas this match's `catalog`.

    `saves` is a folder of save slots, or the `game.saves.inputs` of an earlier match; with none,
    slots start empty and stay in memory. An `arrival` brings its own players in place of `players`.

    `record` names a replay file, which is written as the match goes and finished by `close`.

    With `wait=False` it loads as `load_more` is called; any other use finishes the load first, so
    timing never shows in the result.
    """

    def __init__(
        self,
        experience: str,
        *,
        map: str | None = None,
        seed: int = 0,
        bots: int | None = None,
        skill: str | Sequence[str] | None = None,
        players: Iterable[str] = (),
        roster: Iterable[Slot] | None = None,
        saves: SaveSource = None,
        arrival: Trip | None = None,
        tick_rate: int = 30,
        threads: int = 1,
        content: Folder | Iterable[Folder] = (),
        overrides: Iterable[str] = (),
        catalog: Catalog | None = None,
        library: Library | None = None,
        record: str | PathLike[str] | None = None,
        wait: bool = True,
    ) -> None:
        names = [players] if isinstance(players, str) else list(players)
        if not 0 <= (bots or 0) <= MAX_PLAYERS - len(names):
            raise SheliakError(
                f"a match holds 0 to {MAX_PLAYERS} players, not {(bots or 0) + len(names)}"
            )
        if threads < 1:
            raise SheliakError(f"a match needs at least one thread, not {threads}")
        if library is not None:
            if map is not None or catalog not in (None, library.catalog):
                raise SheliakError("a library brings its own catalog, and with that its map")
            catalog = library.catalog
        self.catalog = self._unmapped_catalog = catalog or open_catalog(content, overrides)
        self.experience_id = self.catalog.resolve(experience, "experiences")
        self.catalog = on_map(self.catalog, self.experience_id, map)
        wanted = [skill] if isinstance(skill, str) else list(skill or ())
        skills = [self.catalog.resolve(name, "skills") for name in wanted]
        if library is None:
            check_own_features(self.catalog, self.experience_id)

        self.seed = seed
        self.scene = Scene(seed=seed, tick_rate=tick_rate)
        self.scene.threads = threads
        self.game = Game(self.scene, library or Library(self.catalog, Role.SERVER))
        self._closed = False
        self._ticking = False
        self.game.loader.load(self.experience_id)
        slots, seating = list(roster or ()), self.game.seating
        if roster is not None:
            seating.use_roster, bots = False, bots or 0
        journal = self._journal = Journal()
        journal.start = Start(
            self.experience_id,
            seed,
            tick_rate,
            bots,
            tuple(skills),
            tuple(clean_name(name) for name in names),
            None if roster is None else journal.seats(slots),
            arrival is not None,
        )
        self._record = record
        self.game.saves.store = SaveStore(saves)
        if arrival is not None:
            names = []
            self.game.when_loaded(lambda: arrive(self.game, arrival))
        self.game.when_loaded(lambda: [seating.seat(journal.heard_slot(slot)) for slot in slots])
        self.game.when_loaded(lambda: [seating.seat_human(name) for name in names])
        self.game.when_loaded(lambda: self._add_bots(bots, skills), Priority.LOW)
        self.game.when_loaded(self.game.saves.open, Priority.LOW)
        if wait:
            self._ready()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def experience(self) -> Experience:
        return self._ready().experience

    @property
    def tick(self) -> int:
        return self.scene.clock.tick

    @property
    def tick_rate(self) -> int:
        return self.scene.clock.tick_rate

    @property
    def time(self) -> float:
        return self.scene.clock.now

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(self._ready().players.values())

    @property
    def finished(self) -> bool:
        """Whether its last phase is over."""
        return self._ready().state.finished

    @property
    def winner(self) -> int | None:
        """The winning team's id; None while undecided, and for a draw."""
        return self._ready().state.winner

    @property
    def scores(self) -> dict[int, int]:
        return dict(self._ready().state.scores)

    @property
    def trip(self) -> Trip | None:
        """Where its players go next, if it finished by travelling."""
        return self.game.trip

    def follow(self, *, seed: int | None = None, wait: bool = True) -> "Match":
        """Open the match that the trip leads to, with this one's seed, content and saves."""
        if self.trip is None:
            raise SheliakError("there is nothing to follow: this match has not ended in travel")
        return Match(
            self.trip.experience,
            seed=self.seed if seed is None else seed,
            saves=self.game.saves.store.onward(),
            arrival=self.trip,
            tick_rate=self.tick_rate,
            threads=self.scene.threads,
            catalog=self._unmapped_catalog,
            wait=wait,
        )

    def load_more(self, seconds: float = 0.005) -> bool:
        """Load for about this long. True once loaded; `game.loader` has the progress."""
        try:
            if loaded := self.game.loader.pump(seconds):
                self._ready()
            return loaded
        except BaseException:
            self.close()
            raise

    def join(self, name: str, *, team: int | None = None) -> Player:
        """Add a player, whom commands given to `step` drive."""
        player = self._ready().seating.seat_human(name, team)
        self._journal.changes.append(Change("join", name=clean_name(name), team=team))
        return player

    def hand_over(
        self,
        player: Player,
        controller: Control,
        *,
        name: str | None = None,
        skill: str | None = None,
    ) -> None:
        """Give a player to a `human`, a `bot`, a template or a function. All its state stays."""
        self._ready().hand_over(player, self._journal.heard(controller), name=name, skill=skill)
        self._journal.hand_over(player, controller, skill)

    def leave(self, player: Player) -> None:
        if self._ready().players.get(player.id) is player:
            self._journal.changes.append(Change("leave", player.id))
            self.game.leave(player)

    def listen(
        self, channel: str, call: Callable[[Message], object], *, descendants: bool = False
    ) -> Handle:
        """Hear a channel's messages. An empty channel hears them all."""
        if not channel:
            return self.scene.messages.tap.connect(call)
        return self.scene.messages.listen(channel, call, descendants=descendants)

    def watch(self, player: Player | None = None) -> Viewer:
        """Start making frames for a player, or for an onlooker."""
        return Viewer(self._ready(), player)

    def step(self, commands: Mapping[Player, Command] | None = None) -> None:
        """Run one tick. A player with no command stands idle; a bot makes its own."""
        game = self._ready()
        for player, command in commands.items() if commands else ():
            if not isinstance(player, Player) or game.players.get(player.id) is not player:
                raise CommandError(f"{player!r} is not a player in this match")
            if not isinstance(command, Command):
                raise CommandError(f"the command for {player!r} must be a Command, not {command!r}")
        game.commands = commands or {}
        self._step()

    def run(self, seconds: float | None = None) -> None:
        """Step with no commands until the match finishes, or for at most this long."""
        if seconds is not None and not isfinite(seconds):
            raise SheliakError(f"a match runs for a finite number of seconds, not {seconds}")
        state, clock = self._ready().state, self.scene.clock
        last = None if seconds is None else clock.tick_at(clock.now + seconds)
        self.game.commands = {}
        while not (state.finished or self._closed) and (last is None or clock.tick < last):
            self._step()

    def reload(self, *replicas: "Replica", files: Iterable[Folder] = ()) -> Reloaded:
        """Between ticks, make it and these replicas follow what their data files now say.

        A mistake raises `ContentError` and changes nothing. Name any changed `files` that are
        not TOML, such as a level's.
        """
        self._ready()
        return Reload(self, replicas, [Path(file) for file in files]).finish()

    def actor_hashes(self) -> dict[int, str]:
        """A hash of each actor's place and replicated state, to find where two runs part."""
        return {
            actor.id: blake2b(encode_actor(actor), digest_size=8).hexdigest()
            for actor in self._ready().scene.actors.values()
        }

    def hash(self) -> str:
        """A hash of the tick, every actor and every random stream."""
        state = (self.tick, self.actor_hashes(), self.scene.random.save()["streams"])
        return blake2b(encode(state), digest_size=16).hexdigest()

    def close(self) -> None:
        """Cancel its coroutines and free its actors and assets; within a tick, at the end of it."""
        if not self._closed:
            if not self._ticking:
                self._journal.closing.emit(None)
            self._closed = True
            if not self._ticking:
                self.game.close()

    def _step(self) -> None:
        if self._ticking:
            raise SheliakError("a tick cannot start inside another")
        self._ticking = True
        try:
            self._journal.stepping.emit(None)
            self.scene.step()
            self._journal.end_tick()
        finally:
            if self._closed:
                self._journal.closing.emit(None)
            self._ticking = False
            if self._closed:
                self.game.close()

    def _ready(self) -> Game:
        if self._closed and not self._ticking:
            raise SheliakError("this match is closed")
        if self.game.loader.state is not ExperienceState.LOADED:
            try:
                self.game.loader.finish()
            except BaseException:
                self.close()
                raise
        if self._record is not None:
            self._start_recording(self._record)
        return self.game

    def _start_recording(self, path: str | PathLike[str]) -> None:
        from .recording import Recorder

        self._record = None
        try:
            Recorder(self, path)
        except BaseException:
            self.close()
            raise

    def _add_bots(self, count: int | None, skill_ids: list[str]) -> None:
        skills = [self.game.library.get(skill_id, Skill) for skill_id in skill_ids]
        if count is None and self.game.arrival and any(p.bot for p in self.game.players.values()):
            count = 0
        self.game.seating.add_bots(count, skills)
