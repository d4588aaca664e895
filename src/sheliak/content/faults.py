"""Validates a table, and puts pydantic's errors in plain words: one for each mistake."""

import re
from collections.abc import Iterator
from types import UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sheliak.core import SheliakError, did_you_mean

from .context import Context
from .documents import Refused, has_step, spelled
from .errors import quoted
from .limits import MAX_PROBLEMS
from .lines import KeyPath
from .merging import is_list_edit, matches

_M = TypeVar("_M", bound=BaseModel)

_KINDS = {
    "a number": ("float_type", "float_parsing"),
    "a whole number": ("int_type", "int_parsing", "int_from_float"),
    "true or false": ("bool_type", "bool_parsing"),
    "text in quotes": ("string_type", "path_type"),
    "a list": ("tuple_type", "list_type", "set_type", "frozen_set_type", "arguments_type"),
    "a table": ("dict_type", "model_type", "dataclass_type", "model_attributes_type"),
}
_KIND_OF = {error: kind for kind, errors in _KINDS.items() for error in errors}
_BOUNDS = {
    "greater_than": "more than",
    "greater_than_equal": "at least",
    "less_than": "less than",
    "less_than_equal": "at most",
}


class Fault(NamedTuple):
    """One mistake in a table. With no cause, it only follows from one reported elsewhere."""

    path: KeyPath
    cause: str
    wanted: str = ""
    """The kind of value that belongs here, if the value is of another kind altogether."""

    def __str__(self) -> str:
        return f"{spelled(self.path)}: {self.cause}" if self.path else self.cause


class InvalidError(ValueError):
    """Carries faults out through the validators of the tables around them."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__("; ".join(map(str, faults[:5])))
        self.faults = faults

    def under(self, *path: str | int) -> list[Fault]:
        return [fault._replace(path=(*path, *fault.path)) for fault in self.faults]


def already_reported() -> InvalidError:
    return InvalidError(Fault((), ""))


def faults_of(error: ValueError, *path: str | int) -> list[Fault]:
    return error.under(*path) if isinstance(error, InvalidError) else [Fault(path, str(error))]


def validate(cls: type[_M], value: Any, context: Context | None, name: str = "") -> _M:
    """Raises `InvalidError`. `value` may be changed, and `name` is what messages call the class."""
    faults = _edit_default_lists(cls, value) if type(value) is dict else []
    for attempt in range(2):
        try:
            made = cls.model_validate(value, context=context)
        except ValidationError as error:
            errors = error.errors(include_url=False)[: MAX_PROBLEMS + 1]
            if attempt == 0 and sum(_mend_case(value, details) for details in errors):
                continue
            faults += _explain(cls, name or cls.__name__, value, errors)
        except RecursionError:
            faults.append(Fault((), "tables and the assets that they name are nested too deep"))
        except SheliakError as error:
            faults.append(Fault((), str(error)))
        except Exception as error:
            faults.append(Fault((), f"{cls.__name__} failed: {type(error).__name__}: {error}"))
        else:
            if not faults:
                return made
        break
    raise InvalidError(*faults)


def _edit_default_lists(cls: type[BaseModel], table: dict[str, Any]) -> list[Fault]:
    """Apply `add` and `remove` to the class's own default where no file has set the list."""
    faults = []
    for key, edit in table.items():
        if not is_list_edit(edit):
            continue
        field = next((f for n, f in cls.model_fields.items() if (f.alias or n) == key), None)
        if field is None or not _is_sequence(field.annotation):
            continue
        items = list(field.default) if isinstance(field.default, list | tuple) else []
        for index, pattern in enumerate(edit.get("remove", ())):
            kept = [item for item in items if not matches(item, pattern)]
            if len(kept) == len(items):
                cause = f"cannot remove {quoted(pattern)}: it is not in the inherited list"
                faults.append(Fault((key, "remove", index), cause))
            items = kept
        table[key] = items + edit.get("add", [])
    return faults


def _is_sequence(hint: Any) -> bool:
    origin = get_origin(hint)
    if origin in (Union, UnionType, Annotated):
        return any(map(_is_sequence, get_args(hint)))
    return origin in (tuple, list, frozenset)


def _choices(details: ErrorDetails) -> list[str]:
    if details["type"] not in ("enum", "literal_error"):
        return []
    return re.findall(r"'([^']*)'", details["ctx"]["expected"])


def _mend_case(root: Any, details: ErrorDetails) -> bool:
    """Respell a choice that is wrong only in its letter case."""
    given = details["input"]
    if not isinstance(given, str):
        return False
    right = next((c for c in _choices(details) if c.lower() == given.lower()), None)
    holder, last, value = None, None, root
    for step in details["loc"]:
        if has_step(value, step):
            holder, last, value = value, step, value[step]
    if right is None or holder is None or value != given:
        return False
    holder[last] = right
    return True


class _Branched(NamedTuple):
    """A fault, and the union branches that it lies in: each union's path and the branch's label."""

    branches: tuple[tuple[KeyPath, str], ...]
    fault: Fault


def _explain(cls: type[BaseModel], name: str, root: Any, errors: list[ErrorDetails]) -> list[Fault]:
    found: list[_Branched] = []
    meant: set[KeyPath] = set()
    # Unknown fields first: a misspelt field is not also a missing one.
    for details in sorted(errors, key=lambda details: details["type"] != "extra_forbidden"):
        missing = details["type"].startswith("missing")
        steps = details["loc"][:-1] if missing else details["loc"]
        path, branches, value = _follow(root, steps)
        if details["type"] == "extra_forbidden":
            key = str(details["loc"][-1])
            owner, fields = _fields_at(cls, name, details["loc"])
            hint = did_you_mean(key, fields) or f"; it has {', '.join(fields[:12]) or 'none'}"
            if key == "extends":
                hint = "; only a whole file can extend another, so give this table its own"
            meant.update((*path[:-1], field) for field in fields if hint.endswith(f" {field!r}?"))
            faults = [Fault(path, f"{owner} has no such field{hint}")]
        elif missing and isinstance(value, list):
            faults = [Fault(path, f"has too few items: {len(value)}")]
        elif missing:
            field = details["loc"][-1]
            cause = "" if (*path, field) in meant else f"the field {field!r} is missing"
            faults = [Fault(path, cause)]
        else:
            faults = _reword(details, path, value)
        found += [_Branched(branches, fault) for fault in faults]
    return list(dict.fromkeys(_pick_branches(found)))


def _follow(value: Any, steps: KeyPath) -> tuple[KeyPath, tuple[tuple[KeyPath, str], ...], Any]:
    """Split pydantic's location into a path in the data and the labels of union branches."""
    path: KeyPath = ()
    branches = []
    for step in steps:
        if has_step(value, step):
            path, value = (*path, step), value[step]
        elif isinstance(step, str) and step != "[key]":
            branches.append((path, step))
    return path, tuple(branches), value


def _pick_branches(found: list[_Branched]) -> list[Fault]:
    """Of each union, keep the branch that the writer most likely meant."""
    faults = [fault for branches, fault in found if not branches]
    unions: dict[KeyPath, dict[str, list[_Branched]]] = {}
    for branches, fault in found:
        if branches:
            (path, label), *inner = branches
            unions.setdefault(path, {}).setdefault(label, []).append(_Branched(tuple(inner), fault))
    for path, labelled in unions.items():
        options = [_pick_branches(branch) for branch in labelled.values()]
        fitting = [o for o in options if not all(f.wanted and f.path == path for f in o)]
        if fitting:
            faults += min(fitting, key=lambda option: sum(_weight(f, path) for f in option))
        else:
            wanted = " or ".join(dict.fromkeys(option[0].wanted for option in options))
            first = options[0][0]
            faults.append(Fault(path, first.cause.replace(first.wanted, wanted, 1), wanted))
    return faults


def _weight(fault: Fault, union: KeyPath) -> int:
    if not fault.cause:
        return 0
    return 3 if fault.path == (*union, "type") else 1 if "did you mean" in fault.cause else 2


def _reword(details: ErrorDetails, path: KeyPath, value: Any) -> list[Fault]:
    kind, given, facts = details["type"], details["input"], details.get("ctx", {})
    if isinstance(given, Refused):
        return [Fault(path, "")]
    if isinstance(facts.get("error"), ValueError):
        return faults_of(facts["error"], *path)
    if wanted := _KIND_OF.get(kind) or facts.get("wanted"):
        editing = wanted == "a list" and isinstance(given, dict)
        hint = "; to edit a list, write { add = [...], remove = [...] }" if editing else ""
        return [Fault(path, f"must be {wanted}, not {quoted(given)}{hint}", wanted)]
    if kind == "finite_number":
        return [Fault(path, f"must be a finite number, not {given}")]
    if kind in ("enum", "literal_error"):
        hint = did_you_mean(given, _choices(details)) if isinstance(given, str) else ""
        cause = f"must be {facts['expected']}, not {quoted(given)}{hint}"
        return [Fault(path, cause, "" if hint else facts["expected"])]
    if kind in _BOUNDS:
        bound = str(next(iter(facts.values()))).removesuffix(".0")
        return [Fault(path, f"must be {_BOUNDS[kind]} {bound}, not {quoted(given)}")]
    if kind == "too_short":
        # Pydantic counts only the items that were valid.
        short = not isinstance(value, list | dict) or len(value) < facts["min_length"]
        return [Fault(path, f"needs at least {_items(facts['min_length'])}" if short else "")]
    if kind == "too_long":
        return [Fault(path, f"may have at most {_items(facts['max_length'])}")]
    message = re.sub(r"^(Input|String|Value) should", "must", details["msg"])
    return [Fault(path, message.removeprefix("Assertion failed, "))]


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count:,} items"


def _fields_at(cls: type[BaseModel], name: str, location: KeyPath) -> tuple[str, list[str]]:
    """The name and the fields of the model that holds the last step of `location`."""
    for step in location[:-1]:
        for key, field in cls.model_fields.items():
            if (field.alias or key) == step and (models := list(_models_in(field.annotation))):
                cls = next((model for model in models if model.__name__ in location), models[0])
                name = cls.__name__
                break
    return name, [field.alias or key for key, field in cls.model_fields.items() if key != "id"]


def _models_in(hint: Any) -> Iterator[type[BaseModel]]:
    if get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, BaseModel):
        yield hint
    for argument in get_args(hint):
        yield from _models_in(argument)
