"""Why an interaction was picked, or not. Its checks follow the search's, in the same order."""

import sys
from collections.abc import Iterator
from functools import cached_property
from math import hypot
from typing import TYPE_CHECKING

from sheliak.core import Timer, tag_matches
from sheliak.gameplay.health import is_alive
from sheliak.gameplay.interactions import Interactor, Offer
from sheliak.motion import interactions
from sheliak.physics import Movement

from .answer import Answer, Place, number, said, short, time_left
from .context import Context
from .subjects import Subject, name_of, subject_of

if TYPE_CHECKING:
    from sheliak.motion.interactions import Availability, Participant
    from sheliak.motion.interactions.inspection import CandidateView

_MOST_PARTNERS = 4
_NEARNESS = ("no_offer", "cooldown", "unable", "radius", "height", "roles", "tags", "too_few")
"""How far a pair got. What is not here got as far as the search."""


def known_interactions(context: Context) -> list[str]:
    return [one for one in context.game.library.loaded if ":interactions/" in one]


def open_search(context: Context) -> "Search | None":
    # A game with no interactions must not pay to import their kernels.
    if "sheliak.motion.interactions.system" not in sys.modules:
        return None
    return None if context.scene.find(interactions.Interactions) is None else Search(context)


def participant_of(context: Context, subject: Subject) -> "Participant | None":
    return subject.find(interactions.Participant) if open_search(context) else None


class Search:
    """One look at the scene's search, for any number of questions."""

    def __init__(self, context: Context) -> None:
        self._context, self._actors = context, context.scene.actors
        self._system = context.scene.get(interactions.Interactions)
        gathering = self._system._gathering
        self.offers = {one: one._standing for one in (gathering.members if gathering else ())}

    @cached_property
    def _candidates(self) -> list["CandidateView"]:
        return [one for island in self._system.inspect() for one in island.candidates]

    def why(self, me: "Participant", asset: str, partner: "Participant | None" = None) -> Answer:
        name, result = short(asset), me.result
        if result is not None and result.database.name == asset:
            return self._picked(me, asset)
        own = self._unwilling(me, asset)
        parts = [own] if own else list(self._pairs(me, asset, partner))
        if not parts:
            parts = [said("no_partner", f"nobody else offers {name}")]
        text = f"{name} is not picked for {name_of(me.actor)}"
        return said(parts[0].code, text, parts, self._at(asset), interaction=asset)

    def _picked(self, me: "Participant", asset: str) -> Answer:
        result = me.result
        assert result is not None
        partners, limit = self._names(result.partners), result.database.cost_limit
        text = f"it costs {number(result.cost)} to go on; it had to start below {number(limit)}"
        parts = [said("going_on", text, (), self._at(asset, "cost_limit"), cost=result.cost)]
        for one in self._candidates:
            if me.actor.id in one.members and not one.running:
                text = f"it beats {short(one.database)}, which would cost {number(one.cost)}"
                parts.append(said("beaten", text, interaction=one.database, cost=one.cost))
        text = f"{short(asset)} was picked: {name_of(me.actor)} is {result.role}, with {partners}"
        facts = {"role": result.role, "take": result.clip, "partners": result.partners}
        return said("picked", text, parts, self._at(asset), interaction=asset, **facts)

    def _offers_of(self, one: "Participant", asset: str) -> list["Availability"]:
        return [offer for offer in self.offers.get(one, ()) if offer.database.name == asset]

    def _unwilling(self, one: "Participant", asset: str) -> Answer | None:
        """What keeps one character out, whoever the partner."""
        actor, name, now = one.actor, name_of(one.actor), self._context.scene.clock.now
        if (result := one.result) is not None:
            playing, others = result.database.name, self._names(result.partners)
            text = f"{name} is taken: {short(playing)} with {others} won, at {number(result.cost)}"
            return said("rival", text, (), self._at(playing), rival=playing, cost=result.cost)
        if self._offers_of(one, asset):
            if (left := one._free_at - now) > 0:
                text = f"{name} is blending out of the last one: {time_left(left)}"
                return said("cooldown", text, remaining=left)
            return None
        interactor = actor.find(Interactor)
        if interactor is not None and any(w.database.name == asset for w in interactor._wanted):
            return said("unable", f"{name} would offer it, but {_unable(interactor)}")
        place = self._context.places.of(actor.template, "components", "Interactor")
        if interactor is not None and isinstance(cooling := interactor._cooling, Timer):
            left = cooling.time - now
            text = f"{name} offers nothing by itself so soon after the last: {time_left(left)}"
            return said("cooldown", text, (), place, remaining=left)
        offered = dict.fromkeys(short(offer.database.name) for offer in self.offers.get(one, ()))
        instead = f"; it offers {', '.join(offered)}" if offered else ""
        means = self._abilities_offering(one, asset)
        return said("no_offer", f"{name} does not offer {short(asset)}{instead}", means, place)

    def _abilities_offering(self, one: "Participant", asset: str) -> Iterator[Answer]:
        system = subject_of(one.actor).system
        for grant in system.grants if system else ():
            for at, step in enumerate(grant.ability.steps):
                offers = getattr(step, "offers", ())
                if any(isinstance(offer, Offer) and offer.asset.id == asset for offer in offers):
                    text = f"the ability {short(grant.name)} offers it while it runs"
                    place = self._context.places.of_definition(grant.ability, "steps", at)
                    yield said("would_offer", text, place=place, ability=grant.name)

    def _pairs(self, me: "Participant", asset: str, only: "Participant | None") -> Iterator[Answer]:
        """The nearest few, and the nearest that offers it; whoever came closest first."""
        everyone = (actor.find(interactions.Participant) for actor in self._actors.values())
        others = [only] if only else [one for one in everyone if one and one is not me]
        others.sort(key=lambda one: _apart(me, one))
        willing = [one for one in others if self._offers_of(one, asset)]
        chosen = dict.fromkeys((*willing[: _MOST_PARTNERS - 1], *others[:1]))
        answers = [self._unwilling(one, asset) or self._pair(me, one, asset) for one in chosen]

        def progress(answer: Answer) -> float:
            if answer.code == "rival" and "interaction" not in answer.facts:
                return 1.5  # Busy with others: it never was a match for this one.
            return _NEARNESS.index(answer.code) if answer.code in _NEARNESS else len(_NEARNESS)

        yield from sorted(answers, key=progress, reverse=True)

    def _pair(self, me: "Participant", other: "Participant", asset: str) -> Answer:
        mine, theirs = self._offers_of(me, asset), self._offers_of(other, asset)
        misfits = [self._misfit(me, other, a, b) for a in mine for b in theirs]
        if all(misfits):
            return max(filter(None, misfits), key=lambda one: _NEARNESS.index(one.code))
        pair, opening = {me.actor.id, other.actor.id}, f"with {name_of(other.actor)}"
        found = (c for c in self._candidates if c.database == asset and pair <= set(c.members))
        best, roles = next(found, None), mine[0].database.roles
        if best is None and len(roles) > 2:
            text = f"{opening}: it needs {len(roles)} who can all meet, one for each role"
            return said("too_few", text, (), self._at(asset, "roles"), needs=len(roles))
        if best is None:
            return said("pending", f"{opening}: they have just met; the next tick will search")
        facts = {"cost": best.cost, "limit": best.limit, "interaction": asset}
        costs = f"{opening}: the best fit costs {number(best.cost)}"
        if best.cost >= best.limit:
            apart = f"{_apart(me, other):.1f} m apart, with these facings and speeds"
            text = f"{costs} ({apart}), over the limit of {number(best.limit)}"
            return said("cost", text, (), self._at(asset, "cost_limit"), **facts)
        for rival in self._candidates:
            if rival.running and not set(rival.members).isdisjoint(best.members):
                text = f"{costs}, but {short(rival.database)} has {self._names(rival.members)}"
                return said("rival", text, (), None, rival=rival.database, **facts)
        text = f"{costs}, under the limit, yet it did not start: most likely there is no room"
        return said("no_room", text, (), None, **facts)

    def _misfit(
        self, me: "Participant", other: "Participant", a: "Availability", b: "Availability"
    ) -> Answer | None:
        opening, database = f"with {name_of(other.actor)}", a.database
        apart, radius = _apart(me, other), min(a.radius, b.radius)
        if apart > radius:
            text = f"{opening}: {apart:.1f} m apart, outside the radius of {number(radius)} m"
            place = self._offer_place(*((me, a) if a.radius <= b.radius else (other, b)), "radius")
            return said("radius", text, (), place, distance=apart, radius=radius)
        if (rise := abs(me.actor.position[2] - other.actor.position[2])) > database.max_height:
            text = f"{opening}: {rise:.1f} m apart in height, over {number(database.max_height)} m"
            return said("height", text, (), self._at(database.name, "max_height"), rise=rise)
        if (a.role_mask | b.role_mask).bit_count() < 2:
            text = f"{opening}: both would only be {a.roles[0]}"
            return said("roles", text, (), self._offer_place(me, a, "roles"), role=a.roles[0])
        for taker, wants, giver, gives in ((me, a, other, b), (other, b, me, a)):
            for tag in wants.requires:
                if not any(tag_matches(held, tag) for held in gives.offers):
                    text = f"{name_of(taker.actor)} requires {tag}, which {name_of(giver.actor)}"
                    place = self._offer_place(taker, wants, "requires")
                    return said("tags", f"{text} does not offer", (), place, tag=tag)
        return None

    def _offer_place(self, one: "Participant", offer: "Availability", field: str) -> Place | None:
        """Where a component's setting or a running ability's step writes this offer."""
        places, actor = self._context.places, one.actor
        for part in actor.components.values():
            for name in part.setting_names:
                if (index := _index_of(offer, getattr(part, name, None))) is not None:
                    return places.of(actor.template, "components", part.name, name, index, field)
        interactor = actor.find(Interactor)
        system = interactor and interactor._extension and interactor._extension.abilities
        for use in system.running if system else ():
            for at, step in enumerate(use.grant.ability.steps):
                if (index := _index_of(offer, getattr(step, "offers", None))) is not None:
                    path = ("steps", at, "offers", index, field)
                    return places.of_definition(use.grant.ability, *path)
        return None

    def _names(self, ids: tuple[int, ...]) -> str:
        return " and ".join(name_of(self._actors.get(one)) for one in ids)

    def _at(self, asset: str, *path: str) -> Place | None:
        return self._context.places.of(asset, *path)


def _index_of(availability: "Availability", offers: object) -> int | None:
    for index, offer in enumerate(offers if isinstance(offers, tuple) else ()):
        if getattr(offer, "__dict__", {}).get("availability") is availability:
            return index
    return None


def _apart(one: "Participant", other: "Participant") -> float:
    (x, y, _), (other_x, other_y, _) = one.actor.position, other.actor.position
    return hypot(x - other_x, y - other_y)


def _unable(interactor: Interactor) -> str:
    movement = interactor.actor.get(Movement)
    if not is_alive(interactor.actor):
        return "is dead"
    if not movement.grounded:
        return "is in the air"
    if movement.crouched and not interactor.while_crouched:
        return "is crouched, and while_crouched is false"
    return "has not published the offer yet"
