import pytest

from sheliak.content import ContentError, parse_definition
from sheliak.gameplay.hud import Scope, Widget
from sheliak.gameplay.hud.bindings import cell_reader
from sheliak.gameplay.hud.expressions import parse_expression
from sheliak.gameplay.hud.schema import CLASSES


def test_a_lone_binding_keeps_its_value_and_anything_else_is_text():
    scope = Scope({"stars": 3})
    cells = ("{stars}", "{stars:whole}", "{stars} left", "{missing}", "plain", 2.5, True)
    assert [cell_reader(c)(scope) for c in cells] == [3, "3", "3 left", None, "plain", 2.5, True]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("", "either `items` or `table`"),
        ('items = "feed"\ntable = [{ a = 1 }]', "either `items` or `table`"),
        ("table = [{ a = [1] }]", "expected a text"),
        ("table = [{ a = nan }]", "finite"),
        ('table = [{ a = "{1 +}" }]', "a value is missing"),
    ],
)
def test_a_bad_table_is_refused(fields, cause):
    with pytest.raises(ContentError, match=cause):
        parse_definition(Widget, f'type = "List"\nrow = {{}}\n{fields}', CLASSES)


def test_in_looks_through_a_list_and_ignores_case():
    scope = Scope({"taken": ("tansy",), "text": "tansy"})
    sources = ("'Tansy' in taken", "'sorrel' in taken", "'tan' in text", "1 in missing")
    assert [parse_expression(s).read(scope) for s in sources] == [True, False, False, False]
