"""Finds abilities that a player is given with an input that no key leads to."""

from sheliak.abilities.ability_sets import AbilityEntry
from sheliak.content import Finding
from sheliak.content.survey import Place, Survey
from sheliak.core import did_you_mean
from sheliak.gameplay.actions import AddAbilities
from sheliak.gameplay.experience import Experience
from sheliak.gameplay.input import InputConfig, MappingContext


def parts_of_experience(survey: Survey, place: Place, experience: Experience) -> list[str]:
    """Its features, and every asset that it or they lead to."""
    shared = (name for actions in experience.action_sets for name in actions.features)
    names = (place.owner.partition(":")[0], *shared, *experience.features)
    features = (feature.name for name in names for feature in survey.catalog._scope(name).order)
    return survey.reach([place.owner, *features])


def check_inputs(survey: Survey) -> None:
    """Warnings, since Python and bots may press any tag. Each place is named once."""
    checked = set(survey.owners)
    causes: dict[Place, str] = {}
    for place, experience in survey.tables(Experience):
        if experience.pawn_data is None:
            continue
        parts = parts_of_experience(survey, place, experience)
        contexts = survey.tables(MappingContext, parts)
        mapped = {one.action.lower(): one.action for _, keys in contexts for one in keys.mappings}
        bound: dict[str, str] = {}
        for at, config in survey.tables(InputConfig, parts):
            for action, tag in config.actions.items():
                bound[tag.lower()] = tag
                if action.lower() not in mapped and at.owner in checked:
                    hint = did_you_mean(action, mapped.values())
                    causes.setdefault(
                        Place(at.owner, (*at.path, "actions", action)),
                        f"in {place.owner}, no mapping context gives this action a key{hint}",
                    )
        for at, entry in _granted(survey, experience, parts):
            if entry.input and entry.input.lower() not in bound and at.owner in checked:
                causes.setdefault(
                    Place(at.owner, (*at.path, "input")),
                    f"in {place.owner}, no input config binds an action to {entry.input!r}; "
                    "add one to the pawn's data, or with AddInputBindings",
                )
    for at, cause in causes.items():
        survey.note(at, Finding((), cause, warning=True))


def _granted(
    survey: Survey, experience: Experience, parts: list[str]
) -> list[tuple[Place, AbilityEntry]]:
    """What its players get. The map's own pawns have abilities that no key needs to reach."""
    assert experience.pawn_data is not None
    lineage = survey.lineage(experience.pawn_data.template.id)
    sets = list(experience.pawn_data.ability_sets)
    for _, action in survey.tables(AddAbilities, parts):
        if action.template is None or action.template.id in lineage:
            sets += action.ability_sets
    entries = {id(entry) for ability_set in sets for entry in ability_set.abilities}
    return [(at, one) for at, one in survey.tables(AbilityEntry, parts) if id(one) in entries]
