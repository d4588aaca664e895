import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.gameplay.hud import BindingError, Scope
from sheliak.gameplay.hud.expressions import parse_expression
from sheliak.gameplay.hud.templates import parse_template

MODEL = {
    "pawn.alive": True,
    "health": 25.0,
    "most": 100,
    "phase": "Phase.Playing",
    "team": (0.0, 0.5, 1.0),
    "rows": [1, 2, 3],
    "slots.1": "rifle",
}


def value(source, model=MODEL):
    return parse_expression(source).read(Scope(model))


def text(source, **model):
    return parse_template(source).read(Scope(model))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("pawn.alive and not menu.open", True),
        ("NOT pawn.alive OR health > 20", True),
        ("not health > 30 and most == 100", True),
        ("1 - health / most * 2", 0.5),
        ("10 - 3 - 2", 5),
        ("-(health + 5)", -30),
        ("'low' if health < 10 else 'fair' if health < 50 else 'good'", "fair"),
        ("phase == 'phase.playing'", True),
        ("missing or 7", 7),
        ("slots.1", "rifle"),
        ("missing == none", True),
        ("missing == false", False),
        ("missing + 1", None),
        ("missing < 1", None),
        ("health / 0", None),
        ("phase * 1000000", None),
        ("#FF0000", (1, 0, 0, 1)),
        ("#white @ 0.25", (1, 1, 1, 0.25)),
        ("team @ 0.5", (0, 0.5, 1, 0.5)),
    ],
)
def test_expressions_give(source, expected):
    assert value(source) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "a value is missing"),
        ("a and", "a value is missing"),
        ("a = 1", "compare with '=='"),
        ("a b", "'b' is unexpected"),
        ("(a", "')' is missing"),
        ("a if b", "needs an 'else'"),
        ("open('x')", "'(' is unexpected"),
        ("a[0]", "cannot read"),
        ("#acent", "did you mean '#accent'"),
        ("(" * 50 + "a" + ")" * 50, "nests more than 16"),
        ("a + " * 200 + "a", "at most 400"),
        ("9" * 390, "too large"),
    ],
)
def test_a_bad_expression_names_its_cause(source, cause):
    with pytest.raises(BindingError) as error:
        parse_expression(source)
    assert cause in str(error.value)


def test_rows_are_read_as_item_and_outer_and_attributes_are_out_of_reach():
    scope = Scope({}).row({"name": "Blue"}).row({"name": "Ada"})
    assert parse_template("{item.name} of {outer.name}").read(scope) == "Ada of Blue"
    assert parse_expression("item.name.__class__").read(scope) is None
    assert value("outer.name") is None


@pytest.mark.parametrize(
    ("source", "given_value", "expected"),
    [
        ("{x} / 30", 12, "12 / 30"),
        ("{x}", 100.0, "100"),
        ("{x}", 1 / 3, "0.33"),
        ("{x}", -0.001, "0"),
        ("<{x}>", None, "<>"),
        ("{x}", float("nan"), ""),
        ("{x:clock}", 247.2, "4:08"),
        ("{x:clock}", -3, "0:00"),
        ("{x:clock}", "soon", ""),
        ("{x:ceil}", 0.1, "1"),
        ("{x:whole}", 7.6, "8"),
        ("{x:tenths}", 2, "2.0"),
        ("{x:percent}", 0.456, "46%"),
        ("{x:signed}", 5, "+5"),
        ("{x:count}", [1, 2], "2"),
        ("{x:UPPER}", "Ada", "ADA"),
        ("{x:lines}", "a\r\nb", "a\nb"),
        ("{{{x}}}", 1, "{1}"),
        ("{'a: {b}' if x else 'c'}", True, "a: {b}"),
        ("{x}", "{x} \1red\1\2\5\n{0.__class__}", "{x} red {0.__class__}"),
    ],
)
def test_templates_write(source, given_value, expected):
    assert text(source, x=given_value) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [("{x:clok}", "did you mean 'clock'"), ("{x", "no partner"), ("{x:>99999}", "no partner")],
)
def test_a_bad_template_names_its_cause(source, cause):
    with pytest.raises(BindingError, match=cause):
        parse_template(source)


WORDS = [*MODEL, *"if else and or not ( ) + - * / @ < == != 0 2.5 'a' #ink none item.x".split()]  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=30))
def test_whatever_parses_can_be_read(source):
    try:
        template = parse_template("{" + source + "}")
    except BindingError:
        return
    assert isinstance(template.read(Scope(MODEL)), str)


@given(st.text())
def test_a_name_never_brings_control_characters(name):
    assert all(sign >= " " for sign in text("{name}", name=name))
