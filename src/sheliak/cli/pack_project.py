"""What a packed game says of itself to pip: from its `pyproject.toml`, if it has one."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from sheliak.content import ContentError, Feature, Problem
from sheliak.core import SheliakError

from .new_names import package_name

_CHECKOUT = Path(__file__).resolve().parents[3]
_OLDEST_PYTHON = ">=3.11"


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    description: str
    licence: str
    python: str
    requirements: tuple[str, ...]


def read_project(feature: Feature) -> Project:
    file = feature.folder / "pyproject.toml"
    try:
        text = file.read_text("utf-8-sig") if file.exists() else ""
        table = tomllib.loads(text).get("project", {})
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise ContentError([Problem(str(file), int(line[1]) if line else 1, str(error))]) from None

    def field(key: str, default: Any, read: Any) -> Any:
        try:
            value = table.get(key, default) if isinstance(table, dict) else default
            if not isinstance(value, type(default)):
                raise ValueError(f"it must be {'a list' if default == [] else 'a text'}")
            return read(value)
        except ValueError as error:
            found = re.search(rf"^[ \t]*{key}\s*=", text, re.MULTILINE)
            number = text.count("\n", 0, found.start()) + 1 if found else 1
            cause = f"{key}: {str(error).splitlines()[0]}"
            raise ContentError([Problem(str(file), number, cause)]) from None

    licence = table.get("license") if isinstance(table, dict) else None
    return Project(
        name=field("name", package_name(feature.name), _project_name),
        version=field("version", "0.1.0", lambda version: str(Version(version))),
        description=field("description", "", str),
        licence=licence if isinstance(licence, str) else "",
        python=field("requires-python", "", lambda s: str(SpecifierSet(s) & _OLDEST_PYTHON)),
        requirements=field("dependencies", [], lambda all_: tuple(map(_requirement, all_))),
    )


def requirements_of(projects: list[Project], *, fbx: bool) -> list[str]:
    """The libraries of Sheliak and of these features. pip must not look for what is packed."""
    left_out = {"sheliak", *(project.name for project in projects)}
    own = [*_sheliaks_requirements(fbx=fbx)]
    if projects[0].name in {"sheliak", "pip", *map(_name_in, own)}:
        raise SheliakError(
            f"the name {projects[0].name!r} in pyproject.toml is that of a package that the game "
            "needs; choose another"
        )
    wanted = [*own, *(text for project in projects for text in project.requirements)]
    return [text for text in dict.fromkeys(wanted) if _name_in(text) not in left_out]


def sheliaks_licence() -> str:
    if _checkout_project():
        return (_CHECKOUT / "LICENSE").read_text("utf-8")
    return metadata.distribution("sheliak").read_text("licenses/LICENSE") or "The MIT licence"


def _sheliaks_requirements(*, fbx: bool) -> Iterable[str]:
    # A checkout's metadata is as old as its last install.
    if project := _checkout_project():
        texts = project["dependencies"] + project["optional-dependencies"]["fbx"] * fbx
    else:
        texts = metadata.requires("sheliak") or []
    for requirement in map(Requirement, texts):
        if requirement.marker and "extra" in str(requirement.marker):
            if not (fbx and requirement.marker.evaluate({"extra": "fbx"})):
                continue
            requirement.marker = None
        if requirement.name != "pytest":
            yield str(requirement)


def _checkout_project() -> dict[str, Any] | None:
    if not (_CHECKOUT / "src/sheliak").is_dir() or not (_CHECKOUT / "pyproject.toml").is_file():
        return None
    project: dict[str, Any] = tomllib.loads((_CHECKOUT / "pyproject.toml").read_text("utf-8"))
    return project.get("project")


def _project_name(name: str) -> str:
    return canonicalize_name(name, validate=True)


def _requirement(text: object) -> str:
    return str(Requirement(str(text)))


def _name_in(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)
