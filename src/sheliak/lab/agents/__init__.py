"""Experiences as learning environments. All of it needs the extra `rl`."""

from importlib.util import find_spec

from sheliak.core import SheliakError


class _MissingExtraError(SheliakError, ImportError):
    pass


if find_spec("gymnasium") is None or find_spec("pettingzoo") is None:
    raise _MissingExtraError(
        "environments need Gymnasium and PettingZoo: pip install 'sheliak[rl]'"
    )
