"""Why an ability did not start, or an effect was not applied."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .activation import Activation
    from .grants import Grant


class Failure(StrEnum):
    """The first six are the activation checks, in the order that they run."""

    OWNER = auto()
    COOLDOWN = auto()
    COST = auto()
    TAGS = auto()
    CUSTOM = auto()
    GROUP = auto()
    RUNNING = auto()
    AUTHORITY = auto()
    REVOKED = auto()
    ERROR = auto()


class Refusal(StrEnum):
    IMMUNE = auto()
    REQUIREMENTS = auto()
    STACK_FULL = auto()
    NO_DURATION = auto()
    NO_TARGET = auto()
    AUTHORITY = auto()
    REMOVED = auto()
    ERROR = auto()


class Outcome:
    """True on success; otherwise it carries the reason, and the tag or attribute concerned."""

    __slots__ = ("activation", "detail", "grant", "reason")

    def __init__(
        self,
        grant: "Grant",
        reason: Failure | None = None,
        detail: str = "",
        activation: "Activation | None" = None,
    ) -> None:
        self.grant = grant
        self.reason = reason
        self.detail = detail
        self.activation = activation

    def __bool__(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        verdict = f"failed on {self.reason}: {self.detail}" if self.reason else "succeeded"
        return f"<{self.grant.name} {verdict}>"


class Aborted(BaseException):
    """Unwinds an ability's `run`. It is no `Exception`, so that a broad `except` lets it by."""
