"""What `sheliak check` looks for, beyond what loading refuses."""

from collections.abc import Iterable
from functools import partial

from sheliak.content import Catalog, Definition
from sheliak.content.survey import Report, Survey
from sheliak.gameplay.maps import Map
from sheliak.gameplay.maps.checks import check_map

from .hud_paths import check_hud_paths
from .inputs import check_inputs
from .siblings import check_siblings


def check_content(catalog: Catalog, features: Iterable[str] | None = None) -> Report:
    """Every error and warning in these features, or in all. It imports code but plays nothing."""
    names = [features] if isinstance(features, str) else features
    with Survey(catalog, catalog.features if names is None else names) as survey:
        for place, table in survey.tables(Definition):
            if type(table).findings is not Definition.findings:
                survey.ask(place, partial(table.findings, survey.library))
        for place, level in survey.tables(Map):
            survey.ask(place, partial(check_map, level, survey.library))
        check_siblings(survey)
        check_inputs(survey)
        check_hud_paths(survey)
        return survey.report()
