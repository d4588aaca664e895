"""Turns one file's values into definitions."""

from inspect import isabstract
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sheliak.core import TagRegistry

from .classes import ClassTable
from .context import Context
from .definition import Definition
from .errors import quoted
from .faults import Fault, InvalidError, already_reported, faults_of, validate
from .files import file_inside, fold
from .ids import resolve_id, split_id, unknown_feature
from .limits import MAX_PROBLEMS
from .references import wrong_kind
from .scopes import Scope

if TYPE_CHECKING:
    from .run import Run

_T = TypeVar("_T")


class _Patience:
    """Counts a file's mistakes and, past the limit, skips the slow search for each nearest name."""

    def __init__(self) -> None:
        self._mistakes = 0

    def __enter__(self) -> None:
        if self._mistakes > 2 * MAX_PROBLEMS:
            raise ValueError("this file has too many mistakes to check it further")

    def __exit__(self, failure: object, *_: object) -> None:
        self._mistakes += failure is not None


class _Tags(NamedTuple):
    registry: TagRegistry
    patience: _Patience

    def resolve(self, name: str) -> str:
        with self.patience:
            return self.registry.resolve(name)


class Reading(Context):
    """The validation of one asset. It notes which other assets that one needs."""

    def __init__(self, run: "Run", scope: Scope, classes: ClassTable, all_classes: bool) -> None:
        self._run = run
        self._catalog = run.library.catalog
        self._scope = scope
        self.classes = classes
        self.knows_all_classes = all_classes and scope.understood
        self.contained: dict[str, None] = {}
        self.bundled: dict[str, None] = {}
        self._patience = _Patience()
        self.tags = None if scope.tags is None else _Tags(scope.tags, self._patience)

    def definition(self, cls: type[Any], value: Any) -> Any:
        with self._patience:
            return self._definition(cls, value)

    def _definition(self, cls: type[Any], value: Any) -> Any:
        asset_type = self.implied_type or cls.asset_type
        if isinstance(value, str) and (asset_type or self._has_assets(cls)):
            return self._contained_asset(cls, value)
        default = self.classes.types.get(asset_type, cls)
        try:
            return self.build(cls, default if issubclass(default, cls) else cls, value)
        except InvalidError as error:
            if asset_type and all(fault.wanted and not fault.path for fault in error.faults):
                raise wrong_kind("an id or a table") from None
            raise

    def build(self, base: type[Definition], default: type[Definition], value: Any) -> Definition:
        """Validate as the subclass of `base` that the table names, or else as `default`."""
        cls = default
        if isinstance(value, dict) and "type" in value and "type" not in default.model_fields:
            value = dict(value)
            name = value.pop("type")
            try:
                if not isinstance(name, str):
                    raise ValueError(f"must be the name of a class, not {quoted(name)}")
                cls = self.find_class(name, base)
            except ValueError as error:
                raise InvalidError(*faults_of(error, "type")) from None
        if isabstract(cls) and isinstance(value, dict):
            choices = ", ".join(self.classes.choices(cls)[:20]) or "none is known"
            raise InvalidError(
                Fault((), f'needs type = "...", a kind of {cls.__name__}: {choices}')
            )
        outer = self.implied_type, self.bundle
        self.implied_type, self.bundle = "", None
        try:
            return validate(cls, value, self)
        finally:
            self.implied_type, self.bundle = outer

    def deferred(self, cls: type[Any] | None, text: str) -> str:
        with self._patience:
            asset_id = self._resolve(cls, text)
        if self._run.library.role.loads(self.bundle):
            self.bundled[asset_id] = None
        return asset_id

    def find_class(self, name: str, base: type[_T]) -> type[_T]:
        try:
            with self._patience:
                return self.classes.find(name, base)
        except LookupError as error:
            raise _unknown(error, self.knows_all_classes) from None

    def file(self, text: str) -> Path:
        with self._patience:
            return file_inside(self._writer(text).feature.folder, text)

    def feature_name(self, text: str) -> str:
        with self._patience:
            if fold(text) not in self._catalog.features:
                raise ValueError(unknown_feature(text, self._catalog.features))
        return fold(text)

    def _has_assets(self, cls: type) -> bool:
        return any(issubclass(default, cls) for default in self.classes.types.values())

    def _writer(self, text: str) -> Scope:
        feature = getattr(text, "feature", None)
        return self._scope if feature is None else self._catalog._scope(feature)

    def _resolve(self, cls: type[Definition] | None, text: str) -> str:
        wanted = self.implied_type or (cls.asset_type if cls else "")
        writer = self._writer(text)
        try:
            asset_id = self._find(text, wanted, writer)
        except LookupError as error:
            raise _unknown(error, writer.understood) from None
        found = split_id(asset_id)[1]
        if wanted and found != wanted:
            default = self.classes.types.get(found)
            if self.implied_type or not (cls and default and issubclass(default, cls)):
                raise ValueError(f"must be an asset in {wanted}/, not {asset_id!r}")
        return asset_id

    def _find(self, text: str, asset_type: str, writer: Scope) -> str:
        try:
            return resolve_id(text, asset_type, self._catalog.features, writer.nearest_first)
        except LookupError:
            if not getattr(text, "from_option", False):
                raise
        return resolve_id(text, asset_type, self._catalog.features)

    def _contained_asset(self, cls: type[Definition], text: str) -> Definition:
        asset_id = self._resolve(cls, text)
        self._run.refuse_cycle(asset_id)
        asset = self._run.load(asset_id)
        if asset is None:
            raise already_reported()
        if not isinstance(asset, cls):
            kind = type(asset).__name__
            raise ValueError(
                f"must be a kind of {cls.__name__}, but the class of {asset_id!r} is {kind}"
            )
        self.contained[asset_id] = None
        return asset


def _unknown(error: LookupError, certain: bool) -> ValueError:
    return ValueError(error.args[0]) if certain else already_reported()
