"""The game in a scene: its experience, its players and their pawns. See `scene.get(Game)`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sheliak import content
from sheliak.abilities import Phases, World
from sheliak.content import ExperienceLoader, Library, Priority
from sheliak.core import (
    Actor,
    Closable,
    Command,
    Handle,
    HandleGroup,
    Scene,
    SheliakError,
    Signal,
    TickStage,
    Wait,
)

from .ability_host import Abilities, AbilityHosts
from .bots.skills import Skill
from .controllers import IDLE, Controller
from .damage import Hits
from .experience import Experience
from .items.inventory import Inventory
from .level import level_jobs, open_level
from .making import Making
from .maps import Start
from .match_state import MatchState
from .pawn_data import PawnData
from .pawn_extension import PawnExtension
from .players import Player, clean_name
from .population import Population
from .presentation import Presentation
from .requests import Requests
from .roster import BOT, HUMAN, Control
from .saves.slot_format import USUAL_CARRY
from .saves.slots import Saves
from .saves.travel import Trip, depart
from .seating import Seating
from .spawning import choose_start
from .starts import Starts
from .tags import ASSET_CUE
from .teams import smallest_team
from .template_names import TemplateNames

Jobs = Callable[[Experience], Iterable[tuple[str, Callable[[], Any]]]]


class Game(Making):
    """A match and each of its replicas have one. Only the match's makes actors of its own."""

    def __init__(self, scene: Scene, library: Library, jobs: Jobs | None = None) -> None:
        self.scene = scene
        self.library = library
        self.templates = TemplateNames(library, lambda: self.experience.map.all_actors())
        self.world = World(scene=scene)
        self.players: dict[int, Player] = {}
        self.joined: Signal[Player] = Signal()
        self.commands: Mapping[Player, Command] = {}
        """This tick's commands. A bot without one makes its own; anyone else stands idle."""
        self.local_players = 1
        """How many players may share a window."""
        self.state: MatchState
        self.phases: Phases
        self._jobs = jobs
        self.requests = Requests(scene)
        self.seating = Seating(self)
        self.saves = Saves(self)
        self.arrival: Trip | None = None
        """The trip that brought the players here, if one did."""
        self.trip: Trip | None = None
        """The trip that the match ended with, if it did."""
        self._starts = Starts()
        self._population = Population(self)
        self.loader = ExperienceLoader(library, self, self._prepare, self._open)
        scene.provide(Game, self)
        scene.provide(Library, library)
        scene.provide(AbilityHosts, AbilityHosts())
        scene.ticker.add(TickStage.COMMANDS, self._give_commands, "commands")
        scene.ticker.add(TickStage.ABILITIES, self._process_input, "ability input")

    @property
    def experience(self) -> Experience:
        return self.scene.get(Experience)

    def when_loaded(
        self, call: Callable[[], object], priority: Priority = Priority.NORMAL
    ) -> Handle:
        """Call once the experience has loaded, or at once if it has."""
        return self.loader.when_loaded(lambda _experience: call(), priority)

    def wait_loaded(self) -> Wait[None]:
        return Wait(lambda resume: self.when_loaded(lambda: resume(None)))

    def join(
        self,
        name: str,
        *,
        team: int | None = None,
        skill: Skill | str | None = None,
        controller: Control | None = None,
        pawn_data: PawnData | str | None = None,
    ) -> Player:
        """Add a player to the smallest team, or the given one. With only a skill, it is a bot."""
        experience = self.experience
        if len(self.players) >= experience.max_players:
            raise SheliakError(f"{experience.id} holds at most {experience.max_players} players")
        if team is None:
            team = self.next_team()
        if not 1 <= team <= experience.joinable_teams:
            raise SheliakError(
                f"there is no team {team}: they are 1 to {experience.joinable_teams}"
            )
        control = controller or (HUMAN if skill is None else BOT)
        side = experience.teams[team - 1]
        skill, pawn_data = skill or side.skill, pawn_data or side.pawn_data
        template, skill = self.seating.template_for(control), self.seating.skill_for(control, skill)
        data = experience.pawn_data if pawn_data is None else self.asset(pawn_data, PawnData)

        with self._starts:
            state = self.spawn(None, kind="player_state", team=team)
            state.owner = state.id
            player = self.players[state.id] = state.get(Player)
            player.nickname, player.bot, player.skill = clean_name(name), control != HUMAN, skill
            driver = self.spawn(template, kind="controller", team=team, owner=state.id)
            player.controller, player.pawn_data = driver.get(Controller), data
            self.seating.connect(player, player.controller, control)
            for ability_set in data.ability_sets if data else ():
                player.abilities.grant_set(ability_set)
        self.send(
            "Player.Joined", player=player.id, name=player.nickname, team=team, bot=player.bot
        )
        self.respawn(player, opening=self.scene.clock.tick == 0)
        if player.attached:
            self.joined.emit(player)
        return player

    def hand_over(
        self,
        player: Player,
        controller: Control,
        *,
        name: str | None = None,
        skill: Skill | str | None = None,
    ) -> None:
        """Change who controls a player. Its pawn, score, abilities and items stay as they are."""
        self.seating.hand_over(player, controller, skill)
        if name is not None:
            player.nickname = clean_name(name)
        self.send("Player.HandedOver", player=player.id, name=player.nickname, bot=player.bot)

    def next_team(self) -> int:
        return smallest_team(
            self.experience.joinable_teams, (p.team for p in self.players.values())
        )

    def leave(self, player: Player) -> None:
        if self.players.get(player.id) is not player:
            return
        self._retire(self.actor(player.pawn_id))
        del self.players[player.id]
        self.scene.messages.send("Player.Left", player=player.id)
        if player.controller is not None:
            player.controller.actor.dismantle()
        player.actor.dismantle()

    def respawn(self, player: Player, *, opening: bool = False, at: Start | None = None) -> None:
        """Give a player a new pawn, in place of any that it has, at a start of the map or `at`."""
        self._retire(self.actor(player.pawn_id))
        data, controller = player.pawn_data, player.controller
        if data is None or controller is None or not self._needs_pawn(player):
            return
        starts = self.experience.map.all_starts()
        if at is None and not starts:
            raise SheliakError(f"{self.experience.map.id} has no starts for a pawn to spawn at")
        start = at or choose_start(
            starts, player.team, self.living(), self.scene.random["starts"], opening
        )
        with self._starts:
            place, team = (start.position, start.yaw), player.team
            try:
                pawn = self.spawn(data.template, *place, kind="pawn", team=team, owner=player.id)
            finally:
                player._arriving = None
            if pawn.destroyed or not self._needs_pawn(player):
                # A listener to the spawn has removed the player, or given it another pawn.
                self._retire(pawn)
                return
            player.pawn_id = pawn.id
            extension = pawn.get(PawnExtension)
            extension.set_data(data)
            extension.set_player(player)
            extension.set_controller(controller)
        player.spawned.emit(pawn)

    def reset(self) -> None:
        """Start a round. Components restore themselves on the message `Match.Reset`."""
        for player in tuple(self.players.values()):
            self._retire(self.actor(player.pawn_id))
        self._population.reset(self._retire)
        self.scene.messages.send("Match.Reset")
        for player in tuple(self.players.values()):
            self.respawn(player, opening=True)
        self.saves.start_round()

    def travel(
        self, experience: str, *, carry: Iterable[str] = USUAL_CARRY, data: Any = None
    ) -> None:
        """Finish the match, and have its players go on to another with the `carry` parts."""
        if self.trip is None:
            self.trip = depart(self, experience, carry, data)
            self.state.decide(self.state.leader)
            self.state.finished = True
            self.send("Match.Travel", experience=self.trip.experience)
            self.send("Match.Finished", winner=self.state.winner)

    def close(self) -> None:
        self.loader.cancel()
        self.loader.unload()
        self.world.close()
        self.scene.close()
        self.library.clear()

    def _needs_pawn(self, player: Player) -> bool:
        return self.players.get(player.id) is player and player.pawn_id is None

    def _retire(self, pawn: Actor | None) -> None:
        if pawn is not None:
            if (inventory := pawn.find(Inventory)) and not pawn.destroyed:
                inventory.clear()
            if extension := pawn.find(PawnExtension):
                extension.release()
            pawn.dismantle()

    def _give_commands(self, dt: float) -> None:
        commands = self.commands
        if not (commands or self.scene.authority):
            return
        for player in tuple(self.players.values()):
            if (controller := player.controller) is not None:
                if commands and player in commands:
                    controller.give(commands[player])
                elif (pilot := controller.pilot) is None:
                    controller.give(IDLE)
                elif pilot is controller._quick_pilot and (drive := controller._drive):
                    drive(dt)
                else:
                    controller.give(pilot(dt))

    def _process_input(self, _dt: float) -> None:
        self.world._process_input()

    def _prepare(self, loaded: content.Experience) -> Iterator[tuple[str, Callable[[], Any]]]:
        assert isinstance(loaded, Experience)
        yield from level_jobs(loaded, authority=self.scene.authority)
        for asset in map(self.library.get, self.library.loaded) if self.scene.authority else ():
            if asset.asset_type == "interactions":
                # Now, so that a bad take stops the load and no tick waits for a database.
                yield f"Indexing {asset.id}", asset.database
        if self._jobs is not None:
            yield from self._jobs(loaded)

    def _open(self, experience: content.Experience) -> Closable:
        assert isinstance(experience, Experience)
        scene = self.scene
        with HandleGroup() as undo:
            # Scripts start once the map's actors, the first players and the bots are there.
            undo.add(self.when_loaded(undo.add(self._starts.hold()).close, Priority.LOW))
            undo.add(scene.provide(Experience, experience))
            undo.add(open_level(scene, experience, self.loader.prepared))
            undo.on_close(self._clear_actors)
            if scene.authority:
                friendly = experience.friendly_fire
                undo.add(Hits(scene, friendly_fire=friendly, teams=lambda: self.experience.teams))
                self._open_state(experience, undo)
                undo.add(self.when_loaded(self._population.place_map, Priority.HIGH))
            if presentation := scene.find(Presentation):
                undo.add(scene.cues.handle(ASSET_CUE, presentation.play_assets))
            for component, settings in experience.rules:
                undo.add(scene.injector.request("game_state", component, settings))
            return undo.move()

    def _open_state(self, experience: Experience, undo: HandleGroup) -> None:
        actor = self.spawn(None, kind="game_state")
        self.state = actor.get(MatchState)
        self.state.scores = dict.fromkeys(range(1, len(experience.teams) + 1), 0)
        self.phases = undo.add(Phases(actor.get(Abilities).system, self.library.get))

        def note_phases(_: object) -> None:
            self.state.phases = tuple(self.phases.active)

        undo.add(self.scene.messages.listen("Phase", note_phases, descendants=True))

    def _clear_actors(self) -> None:
        self.players.clear()
        self._population.restorers.clear()
        for actor in reversed(tuple(self.scene.actors.values())):
            actor.destroy()
