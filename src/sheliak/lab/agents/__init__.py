"""Experiences as learning environments. All of it needs the extra `rl`."""

from importlib.util import find_spec

from sheliak.core import SheliakError
from sheliak.core.errors import install_command


class _MissingExtraError(SheliakError, ImportError):
    pass


if find_spec("gymnasium") is None or find_spec("pettingzoo") is None:
    raise _MissingExtraError(
        f"environments need the extra `rl`: {install_command('gymnasium', 'pettingzoo')}"
    )
