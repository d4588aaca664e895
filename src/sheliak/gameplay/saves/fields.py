"""The marker for a component's fields that saves and travel keep, and their conversion."""

import json
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from sheliak.core import Component, SheliakError

_T = TypeVar("_T")


class _Saved:
    def __init__(self, default: Any) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        # Runs before Component looks the class over, which then finds a usual default.
        setattr(owner, name, self._default)
        owner._saved_fields = (*vars(owner).get("_saved_fields", ()), name)  # type: ignore[attr-defined]


def saved(default: _T) -> _T:
    """Mark a component's field as kept: `coins: int = saved(0)`, or `saved(replicated(0))`.

    After such fields are put back, the component's `on_restored()` is called, if it has one.
    """
    return cast(_T, _Saved(default))


def saved_fields(kind: type[Component]) -> dict[str, Any]:
    """Each saved field's type."""
    if not hasattr(kind, "_saved_fields"):
        return {}
    names = [name for base in kind.mro()[::-1] for name in vars(base).get("_saved_fields", ())]
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints.get(name, Any) for name in names}


def to_plain(value: Any, kind: Any, what: str) -> Any:
    """As JSON data, which is sure to read back as `kind`."""
    try:
        plain = _adapter(kind).dump_python(value, mode="json", warnings=False)
        json.dumps(_adapter(kind).dump_python(value, warnings=False), allow_nan=False, default=str)
    except (ValueError, TypeError, RecursionError, PydanticUserError) as error:
        cause = str(error).partition("\n")[0]
        raise SheliakError(f"{what} is not finite, plain data: {cause}") from None
    from_plain(plain, kind, what)
    return plain


def from_plain(plain: Any, kind: Any, what: str) -> Any:
    try:
        return _adapter(kind).validate_json(json.dumps(plain))
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f".{step}" for step in first["loc"])
        raise SheliakError(f"{what}{place}: {first['msg'].lower()}") from None
    except PydanticUserError:
        raise SheliakError(f"{what}: {kind!r} is no dataclass, model or plain type") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
