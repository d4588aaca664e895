"""Names what differs between a client's content and its server's."""

from collections.abc import Iterator

from sheliak.match.contents import Contents

_MOST_NAMED = 3


def difference(servers: Contents, mine: Contents) -> str | None:
    """The first few ways in which a client's content is not its server's."""
    found = list(_differences(servers, mine))
    if not found:
        return None
    more = f"; and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
    return "; ".join(found[:_MOST_NAMED]) + more


def _differences(servers: Contents, mine: Contents) -> Iterator[str]:
    for name, theirs in servers.features.items():
        if (ours := mine.features.get(name)) is None:
            yield f"you do not have the feature {name}"
            continue
        for path in sorted(theirs.keys() | ours.keys()):
            if path not in ours:
                yield f"you do not have {name}/{path}"
            elif path not in theirs:
                yield f"the server does not have {name}/{path}"
            elif theirs[path] != ours[path]:
                yield f"{name}/{path} differs"
    if servers.overrides != mine.overrides:
        here, there = set(mine.overrides), set(servers.overrides)
        yield from (f"the server has --set {text}" for text in sorted(there - here))
        yield from (f"the server does not have --set {text}" for text in sorted(here - there))
        if here == there:
            yield "the server has your --set options in another order"
