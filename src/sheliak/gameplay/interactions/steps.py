"""How an ability finds an interaction, and waits on it."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.core import Handle, Tag, Wait, first_of, tag_matches

from .interactor import Interactor
from .offers import Offer

if TYPE_CHECKING:
    from sheliak.motion.interactions import Result


async def find_interaction(
    use: Activation, *offers: Offer, timeout: float | None = None
) -> "Result | None":
    """Publish offers until one leads to an interaction, and make a partner the ability's target.

    Gives None if the time runs out, and at once in a prediction: only the match searches. The
    ability's end withdraws the offers, or leaves the interaction.
    """
    interactor: Interactor = use.avatar.get(Interactor)
    if not use.authority:
        return None

    def is_offered(result: "Result") -> bool:
        return any(
            offer.asset.id == result.database.name
            and result.role in (offer.roles or (result.role,))
            for offer in offers
        )

    waits: list[Wait[Any]] = [interactor.started.wait(is_offered)]
    if timeout is not None:
        waits.append(use.wait(timeout))
    with interactor.offer(*offers):
        late, found = await first_of(*waits)
    if late:
        return None
    result: Result = found

    def leave() -> None:
        if interactor.result is not None and interactor.result.interaction == result.interaction:
            interactor.leave()

    use.hold(Handle(leave))
    use.target = use.scene.actors.get(result.partners[0])
    return result


class FindInteraction(Step):
    """As `find_interaction`. If none is found, the ability ends."""

    offers: Annotated[tuple[Offer, ...], Field(min_length=1, max_length=16)]
    timeout: Annotated[float, Field(ge=0, le=3600)] | None = None

    async def run(self, use: Activation) -> None:
        if await find_interaction(use, *self.offers, timeout=self.timeout) is None:
            use.abort()


class WaitForInteraction(Step):
    """Wait for an event of the pawn's interaction, or its end. Breaking off ends the ability."""

    event: Tag | None = None

    async def run(self, use: Activation) -> None:
        interactor: Interactor = use.avatar.get(Interactor)
        if interactor.result is None:
            use.abort()
        wanted = self.event
        event = interactor.event.wait(lambda tag: wanted is not None and tag_matches(tag, wanted))
        ended, news = await first_of(event, interactor.ended.wait())
        if ended and (wanted is not None or news.reason != "finished"):
            use.abort()
