"""Turns `[feature:][type/]name` into a full id."""

from collections.abc import Mapping, Sequence

from sheliak.core import did_you_mean

from .errors import quoted
from .features import MANIFEST, Feature
from .files import fold
from .limits import MAX_ID_LENGTH

_MAX_HINT_CANDIDATES = 300


def split_id(full_id: str) -> tuple[str, str, str]:
    """A full id's feature, type and name."""
    feature, _, key = full_id.partition(":")
    asset_type, _, name = key.partition("/")
    return feature, asset_type, name


def resolve_id(
    text: str,
    asset_type: str,
    features: Mapping[str, Feature],
    visible: Sequence[Feature] | None = None,
) -> str:
    """Raises `LookupError` with the cause.

    `visible` is the writer's feature and then its dependencies: the first that has the asset wins,
    unless another has it too and neither depends on the other.
    With None, as on the command line, all features are searched and a tie is refused.
    """
    named, key = _parse(text)
    keys = (f"{asset_type}/{key}", key) if asset_type else (key,)
    searched = list(features.values()) if visible is None else visible
    if named:
        if named not in features:
            raise LookupError(unknown_feature(named, features))
        if features[named] not in searched:
            raise LookupError(_not_a_dependency(text, named, searched[0]))
        searched = [features[named]]
    for candidate in keys:
        holders = [feature for feature in searched if candidate in feature.files.paths]
        if holders:
            if visible is not None:
                _refuse_rivals(text, candidate, holders, features)
            return _only(text, [f"{f.name}:{candidate}" for f in holders], visible is None)
    if visible is None and not asset_type:
        found = [f"{f.name}:{k}" for f in searched for k in f.files.paths if _name(k) == key]
        if found:
            return _only(text, found, True)
    if visible is not None and not named:
        for feature in features.values():
            if any(candidate in feature.files.paths for candidate in keys):
                raise LookupError(_not_a_dependency(text, feature.name, visible[0]))
    raise LookupError(_unknown(text, named, key, asset_type, searched))


def unknown_feature(name: str, features: Mapping[str, Feature]) -> str:
    return f"no feature is named {quoted(name)}{did_you_mean(name, features)}"


def _parse(text: str) -> tuple[str, str]:
    if len(text) > 2 * MAX_ID_LENGTH:
        raise LookupError(f"an id has at most {MAX_ID_LENGTH} characters")
    named, _, key = fold(text).strip().replace("\\", "/").rpartition(":")
    key = key.removesuffix(".toml")
    if any(part in ("", ".", "..") for part in key.split("/")):
        raise LookupError(f"{quoted(text)} is not an id: write [feature:]type/name, not a path")
    return named, key


def _name(key: str) -> str:
    return key.partition("/")[2]


def _only(text: str, found: list[str], refuse_tie: bool) -> str:
    if refuse_tie and len(found) > 1:
        raise LookupError(f"{quoted(text)} could be {' or '.join(found[:8])}; write one in full")
    return found[0]


def _refuse_rivals(
    text: str, key: str, holders: list[Feature], features: Mapping[str, Feature]
) -> None:
    """A feature may hide an asset of one that it builds on. Between strangers, it would be luck."""
    nearest, *others = holders
    for other in others:
        if not (_builds_on(nearest, other, features) or _builds_on(other, nearest, features)):
            _only(text, [f"{nearest.name}:{key}", f"{other.name}:{key}"], True)


def _builds_on(feature: Feature, other: Feature, features: Mapping[str, Feature]) -> bool:
    names, seen = [feature.name], {feature.name}
    for name in names:
        new = [one for one in features[name].dependencies if one in features and one not in seen]
        seen.update(new)
        names += new
    return other.name in seen


def _not_a_dependency(text: str, needed: str, writer: Feature) -> str:
    return (
        f"{quoted(text)} is in the feature {needed!r}, which {writer.name!r} does not depend on; "
        f'add "{needed}" to dependencies in its {MANIFEST}'
    )


def _unknown(text: str, named: str, key: str, asset_type: str, searched: Sequence[Feature]) -> str:
    prefix = f"{named}:" if named else ""
    known = [key for feature in searched for key in feature.files.paths]
    # A misnamed folder is likelier than a misspelt file, if the file's name is right.
    elsewhere = next((k for k in known if _name(k) in (key, _name(key))), None)
    if asset_type:
        known = [k for k in known if k.startswith(f"{asset_type}/")]
    if asset_type and "/" not in key:
        known = [_name(k) for k in known]
    if len(known) > _MAX_HINT_CANDIDATES:
        known = sorted(known, key=lambda k: abs(len(k) - len(key)) + (k[:3] != key[:3]) * 3)
    hint = did_you_mean(key, known[:_MAX_HINT_CANDIDATES]).replace("mean '", f"mean '{prefix}", 1)
    if elsewhere and asset_type and not elsewhere.startswith(f"{asset_type}/"):
        hint = f" (but there is {elsewhere!r}, in another folder){hint}"
    elif elsewhere:
        hint = f"; did you mean {prefix + elsewhere!r}?"
    where = f" in {asset_type}/" if asset_type else ""
    return f"there is no asset {quoted(text)}{where}{hint}"
