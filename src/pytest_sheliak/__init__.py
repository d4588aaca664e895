"""The `scenario` fixture.

Every pytest run loads this, so it stands outside `sheliak` and imports that only on use.
"""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec, PathFinder
from os import PathLike
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from sheliak.lab import Scenario


class _PlainImports:
    """Keeps pytest from rewriting all of Sheliak's modules, as it does a plugin's package."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("sheliak.") else None


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    finder = _PlainImports()
    sys.meta_path.insert(0, finder)
    early_config.add_cleanup(lambda: sys.meta_path.remove(finder))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sheliak", "Sheliak's scenarios")
    for name, value, text in (
        ("content", "DIR", "another feature, or a folder of them"),
        ("set", "TYPE/NAME.FIELD=VALUE", "change one value in every scenario"),
        ("log", "CHANNEL", "show a verbose log with each failure"),
    ):
        group.addoption(f"--sheliak-{name}", action="append", default=[], metavar=value, help=text)


@pytest.fixture
def scenario(request: pytest.FixtureRequest) -> Iterator[Callable[..., "Scenario"]]:
    """Opens a `sheliak.lab.Scenario` with the feature around the test, and closes it afterwards."""
    from sheliak.core import SheliakError
    from sheliak.lab import Scenario
    from sheliak.lab.surroundings import features_around

    option = request.config.getoption

    def open_scenario(experience: str, **options: Any) -> Scenario:
        __tracebackhide__ = True
        if options.get("catalog") is None:
            content, overrides = (_listed(options.get(key, ())) for key in ("content", "overrides"))
            options["content"] = [
                *features_around(request.path),
                *option("sheliak_content"),
                *content,
            ]
            options["overrides"] = [*option("sheliak_set"), *overrides]
        try:
            return opened.enter_context(Scenario(experience, **options))
        except SheliakError as error:
            # The cause is in the game's files, so the loader's own frames would only hide it.
            raise error.with_traceback(None) from None

    with ExitStack() as opened:
        for channel in option("sheliak_log"):
            logger = logging.getLogger(f"sheliak.{channel.lower()}")
            opened.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.DEBUG)
        yield open_scenario


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | PathLike) else list(given)
