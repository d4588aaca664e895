"""What all of an environment's episodes share: loaded assets, spaces, and how a match opens."""

from typing import Any

from sheliak.content import Library, Role
from sheliak.core import Command, SheliakError
from sheliak.gameplay.environment import Environment
from sheliak.gameplay.experience import Experience
from sheliak.gameplay.players import Player
from sheliak.match import Match, open_catalog
from sheliak.match.catalog import check_own_features, on_map

from .controls import ContinuousActions, DiscreteActions, Inputs
from .layout import Layout
from .options import Actions, Options, Vector
from .overview import Overview

LONGEST_OPENING = 120.0
"""Seconds that a reset waits for `skip_phases` to end."""


class Blueprint:
    """It opens one match to see what a pawn has. It holds no thread, so it survives a fork."""

    def __init__(self, options: Options) -> None:
        self.options = options
        catalog = open_catalog(options.content, options.overrides)
        self.experience_id = catalog.resolve(options.experience, "experiences")
        catalog = on_map(catalog, self.experience_id, options.map)
        check_own_features(catalog, self.experience_id)
        self._library = Library(catalog, Role.SERVER)
        # Asked for outside any match, it stays loaded from one to the next.
        self._lease = self._library.acquire(self.experience_id)
        experience = self._library.get(self.experience_id, Experience)
        self.settings = options.settings(experience.environment or Environment())
        self.teams: list[int | None] = list(options.teams or ())
        if not self.teams:
            self.teams = [None] * (options.agents or _usual_agents(experience))

        match, players = self.open(0)
        with match:
            if all(player.pawn_data is None for player in players):
                raise SheliakError(f"{self.experience_id} has no pawn for an agent to play")
            self.tick_rate = match.tick_rate
            inputs = Inputs(match.game, players, self.settings)
            self.layout = Layout(match.game, players, self.settings, inputs)
            self.overview = Overview(match.game, self.layout)
        self.actions: Actions
        self.action_names: tuple[str, ...] = ()
        if isinstance(options.actions, str):
            scheme = (DiscreteActions if options.actions == "discrete" else ContinuousActions)(
                inputs
            )
            self.actions, self.action_names = scheme, scheme.names
        else:
            self.actions = options.actions
        self.observation_space = (options.observations or self.layout).space
        self.opening = Command(
            requests=tuple(request.as_request() for request in self.settings.opening_requests)
        )

    def open(self, seed: int) -> tuple[Match, list[Player]]:
        """A match at its first tick, and the agents' players."""
        options, players = self.options, list[Player]()
        match = Match(
            self.experience_id,
            seed=seed,
            bots=options.bots,
            skill=options.skill,
            library=self._library,
            wait=False,
        )

        def seat() -> None:
            for number, team in enumerate(self.teams, 1):
                players.append(match.game.seating.seat_human(f"Agent {number}", team))

        match.game.when_loaded(seat)
        _ = match.players  # Finishes the load.
        return match, players

    def skip_opening(self, match: Match, players: list[Player]) -> None:
        """Run through whatever comes before play. If that never ends, agents act within it."""
        skipped, state = [tag.lower() for tag in self.settings.skip_phases], match.game.state
        # A pawn is ready, and a first phase under way, only after a tick.
        match.step()
        for player in players if self.opening.requests else ():
            # One at a time, since each one's choice may change what is left for the next.
            match.step({player: self.opening})
        while match.time < LONGEST_OPENING and not state.decided:
            if not any(phase.lower() in skipped for phase in state.phases):
                break
            match.step()

    def observation(self, player: Player, sensed: Vector) -> Any:
        observations = self.options.observations
        return sensed if observations is None else observations.observe(player, sensed)

    def command(self, player: Player, action: Any) -> Command:
        if not isinstance(command := self.actions.command(player, action), Command):
            raise SheliakError(f"`actions.command` must return a Command, not {command!r:.80}")
        return command


def _usual_agents(experience: Experience) -> int:
    slots = max(len(experience.slots), experience.bots.count if experience.bots else 0)
    return min(slots or experience.joinable_teams, experience.max_players)
