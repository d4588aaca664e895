"""The names that a game goes by: in the menu, in ids, and as a package and a command."""

import hashlib
import re
import unicodedata

from sheliak.core import SheliakError

_LONGEST = 48
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def feature_name(text: str) -> str:
    """`Star Hill` gives `star_hill`. Accents and hyphens stay."""
    text = unicodedata.normalize("NFC", text)
    name = re.sub(r"[^\w-]+", "_", text.lower().replace("'", "")).strip("_-")
    if not name or not text.isprintable():
        raise SheliakError(f"{text!r} cannot name a game: use letters or digits, as in my_game")
    if len(name) > _LONGEST:
        raise SheliakError(f"a game's name has at most {_LONGEST} characters, not {len(name)}")
    if _WINDOWS_DEVICES.fullmatch(name):
        raise SheliakError(f"Windows allows no file named {name!r}; choose another name")
    return name


def title(text: str) -> str:
    """`star_hill` gives `Star Hill`. What is left needs no escaping in TOML or Python."""
    words = re.findall(r"(?:[^\W_]|['!?&.])+", unicodedata.normalize("NFC", text))
    return " ".join(word[0].upper() + word[1:] for word in words)


def ascii_name(name: str) -> str:
    """A feature's name as pip and any shell take it."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    kept = re.sub(r"[^a-z0-9_-]", "", bare).strip("_-")
    if bare.isascii() and kept:
        return kept
    return f"{kept or 'game'}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def package_name(name: str) -> str:
    """The prefix keeps a game called `numpy` or `class` from replacing or upsetting anything."""
    return "sheliak_" + re.sub(r"[_-]+", "_", ascii_name(name))
