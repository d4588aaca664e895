"""Sums up matches: who won, and how sure that is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from .plan import Plan, Variant
from .records import Job, Outcome


@dataclass(frozen=True)
class WinRate:
    """Draws, and matches that have no result, count neither way."""

    wins: int
    losses: int
    draws: int = 0

    @property
    def rate(self) -> float | None:
        return self.wins / (self.wins + self.losses) if self.wins + self.losses else None

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's score interval, which holds up near 0 and 1 and for few matches."""
        if (rate := self.rate) is None:
            return 0.0, 1.0
        count, z = self.wins + self.losses, NormalDist().inv_cdf(0.5 + confidence / 2)
        middle = rate + z * z / (2 * count)
        reach = z * sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2)
        low, high = ((middle + sign * reach) / (1 + z * z / count) for sign in (-1, 1))
        return low if self.wins else 0.0, high if self.losses else 1.0


class Played(NamedTuple):
    job: Job
    outcome: Outcome
    contested: bool
    """Whether players were on more than one team. If not, whatever is no win is a loss."""

    def result_for(self, team: int) -> str:
        outcome = self.outcome
        if not outcome.sound or (outcome.decided_at is None and outcome.winner is None):
            return ""
        if outcome.winner is None and self.contested:
            return "draw"
        return "win" if outcome.winner == team else "loss"

    @property
    def length(self) -> float | None:
        """Seconds until the result, without whatever follows it."""
        decided = self.outcome.decided_at
        return self.outcome.seconds if decided is None else decided


@dataclass
class Group:
    """One variant's matches, in order."""

    variant: Variant
    played: list[Played] = field(default_factory=list)

    @property
    def sound(self) -> list[Played]:
        return [one for one in self.played if one.outcome.sound]

    @property
    def fair_rate(self) -> float | None:
        """What side A would win if the sides were equal."""
        return 1 / teams if (teams := len(self.variant.overrides)) > 1 else None


def group_by_variant(plan: Plan, outcomes: Mapping[int, Outcome]) -> list[Group]:
    groups = [Group(variant) for variant in plan.variants]
    for number, outcome in sorted(outcomes.items()):
        group = groups[(number - 1) // plan.settings.matches]
        group.played.append(Played(plan.job(number), outcome, group.fair_rate is not None))
    return groups


def win_rate(played: Iterable[Played], team: int | None = None) -> WinRate:
    """Side A's, or else one team's, whichever side played as it."""
    results = [one.result_for(team or one.job.a_team) for one in played]
    return WinRate(*map(results.count, ("win", "loss", "draw")))
