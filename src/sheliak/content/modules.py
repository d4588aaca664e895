"""Imports a feature's Python, which is trusted like any import."""

import hashlib
import os
import sys
import traceback
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from sheliak.core import Component

from .definition import Definition
from .errors import ContentError, Problem
from .features import Feature
from .files import file_inside


def import_classes(feature: Feature, key: str) -> tuple[type, ...]:
    """The data classes of the module that the manifest's `key` names."""
    parts = _module_path(feature, key)
    package = _installed_name(feature.folder) or _private_package(feature.folder)
    name = ".".join((package, *parts))
    try:
        if name not in sys.modules:
            invalidate_caches()
        return tuple(dict.fromkeys(_classes_in(import_module(name), package, [])))
    except (Exception, SystemExit) as error:
        raise ContentError([_import_problem(feature, key, error)]) from error


def _module_path(feature: Feature, key: str) -> tuple[str, ...]:
    written: str = getattr(feature, key)
    stem = written[:-3] if written.lower().endswith(".py") else written
    if "/" not in stem and "\\" not in stem:
        stem = stem.replace(".", "/")
    try:
        try:
            file = file_inside(feature.folder, f"{stem.rstrip('/')}/__init__.py").parent
        except ValueError:
            file = file_inside(feature.folder, f"{stem}.py").with_suffix("")
    except ValueError as error:
        raise ContentError([feature.problem(f"{key}: {error}", key)]) from None
    parts = file.relative_to(feature.folder).parts
    is_real_package = parts == ("__init__",) and _installed_name(feature.folder)
    return () if is_real_package else parts


def _installed_name(folder: Path) -> str:
    """The folder's own dotted name, if Python can import it, so that its classes exist once."""
    for top in (folder, *folder.parents):
        if not top.name.isidentifier():
            break
        if not os.path.isfile(top / "__init__.py"):
            continue
        known = sys.modules.get(top.name)
        spec = getattr(known, "__spec__", None) if known else PathFinder.find_spec(top.name)
        places = (spec and spec.submodule_search_locations) or ()
        if any(Path(os.path.realpath(place)) == top for place in places):
            return ".".join(folder.relative_to(top.parent).parts)
    return ""


def _private_package(folder: Path) -> str:
    name = f"sheliak_feature_{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
    return name


def _classes_in(module: ModuleType, package: str, seen: list[ModuleType]) -> list[type]:
    seen.append(module)
    classes: list[type] = []
    for value in (*vars(module).values(), *vars(module).get("CLASSES", ())):
        if isinstance(value, ModuleType):
            if value.__name__.startswith(f"{package}.") and value not in seen:
                classes += _classes_in(value, package, seen)
        elif isinstance(value, type) and issubclass(value, Definition | Component):
            classes.append(value)
    return classes


def _import_problem(feature: Feature, key: str, error: BaseException) -> Problem:
    if isinstance(error, SyntaxError) and error.filename:
        return Problem(error.filename, error.lineno or 1, f"{type(error).__name__}: {error.msg}")
    cause = f"importing this failed: {type(error).__name__}: {error}"
    place = place_in(feature.folder, error)
    return Problem(*place, cause) if place else feature.problem(cause, key)


def place_in(folder: Path, error: BaseException) -> tuple[str, int] | None:
    """The deepest file and line in a folder that an error passed through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_absolute() and file.resolve().is_relative_to(folder):
            return frame.filename, frame.lineno or 1
    return None
