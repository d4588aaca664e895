"""What one feature's data can see: itself and its dependencies."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from sheliak.core import TagError, TagRegistry

from .errors import Problem
from .features import Feature
from .ids import unknown_feature


def dependency_order(
    names: Iterable[str], features: Mapping[str, Feature], problems: list[Problem]
) -> list[Feature]:
    """The features and all they depend on, dependencies first. `names` must exist."""
    done: dict[str, Feature] = {}
    for name in names:
        trail = {} if name in done else {name: enumerate(features[name].dependencies)}
        while trail:
            feature = features[next(reversed(trail))]
            index, needed = next(trail[feature.name], (0, None))
            if needed is None:
                del trail[feature.name]
                done[feature.name] = feature
            elif needed not in features:
                cause = f"dependencies: {unknown_feature(needed, features)}"
                problems.append(feature.problem(cause, "dependencies", index))
            elif needed in trail:
                chain = list(trail)
                problems.append(_cycle(chain[chain.index(needed) :], features))
            elif needed not in done:
                trail[needed] = enumerate(features[needed].dependencies)
    return list(done.values())


def from_least(ring: list[str]) -> list[str]:
    """A cycle, closed, that reads the same wherever it was entered."""
    start = ring.index(min(ring))
    return [*ring[start:], *ring[: start + 1]]


def _cycle(ring: list[str], features: Mapping[str, Feature]) -> Problem:
    chain = from_least(ring)
    first = features[chain[0]]
    cause = f"features depend on each other in a cycle: {' -> '.join(chain)}"
    return first.problem(cause, "dependencies", first.dependencies.index(chain[1]))


def declare_tags(
    features: Iterable[Feature], given: Iterable[str], problems: list[Problem]
) -> TagRegistry:
    """`features` come dependencies first."""
    registry = TagRegistry(given)
    for feature in features:
        for tag in feature.tags or ():
            registry.declare(tag)
        declared = {}
        for old, new in feature.redirects.items():
            try:
                registry.redirect(old, new)
                declared[old] = new
            except TagError as error:
                problems.append(feature.problem(f"redirects: {error}", "redirects", old))
        for old, new in declared.items():
            try:
                registry.resolve(new)
            except TagError as error:
                if feature.understood:
                    problems.append(feature.problem(f"redirects: {error}", "redirects", old))
    return registry


class Scope:
    """`problems` are those of the features in it: any one stops its assets from loading."""

    def __init__(
        self, feature: Feature, features: Mapping[str, Feature], tags: tuple[str, ...]
    ) -> None:
        self.feature = feature
        self.problems: list[Problem] = []
        self.order = dependency_order([feature.name], features, self.problems)
        self.understood = all(
            member.understood and all(name in features for name in member.dependencies)
            for member in self.order
        )
        """If not, a name that is not found may be no mistake."""
        self.problems += [problem for member in self.order for problem in member.problems]
        registry = declare_tags(self.order, tags, self.problems if self.understood else [])
        self.tags = registry if self.understood and feature.tags is not None else None
        self._features = features

    @cached_property
    def nearest_first(self) -> list[Feature]:
        """The feature, its dependencies as listed, then theirs."""
        found, seen = [self.feature], {self.feature.name}
        for feature in found:
            for name in feature.dependencies:
                if name in self._features and name not in seen:
                    seen.add(name)
                    found.append(self._features[name])
        return found
