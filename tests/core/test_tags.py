import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.core import TagCounter, TagError, TagQuery, TagRegistry, tag_matches

tags = st.lists(st.sampled_from(["A", "a", "B", "Bc", "C"]), min_size=1, max_size=3).map(".".join)


def test_a_child_satisfies_its_parent_but_not_the_reverse_or_a_longer_name():
    held = TagCounter(["A.B"])
    assert held.has("A") and held.has("A.B")
    assert not held.has("A.Bc")
    assert not TagCounter(["A"]).has("A.B")
    assert not TagCounter(["A.Bc"]).has("A.B")


def test_exact_tests_ignore_parents():
    held = TagCounter(["A.B"])
    assert held.has("A.B", exact=True)
    assert not held.has("A", exact=True)


def test_children_count_toward_their_parent():
    held = TagCounter(["A.B", "A.C"])
    assert (held.count("A"), held.count("A", exact=True)) == (2, 0)


def test_listeners_hear_every_change_or_only_zero_crossings():
    held, every, crossings = TagCounter(), [], []
    held.watch("A", every.append, every_change=True)
    handle = held.watch("A", crossings.append)
    held.add("A.B")
    held.add("A.C")
    held.remove("A.B")
    held.remove("A.C")
    handle.close()
    held.add("A")
    assert every == [1, 2, 1, 0, 1]
    assert crossings == [1, 0]


def test_a_granted_tag_is_taken_back_once():
    held = TagCounter(["A"])
    handle = held.grant("A", "B")
    handle.close()
    handle.close()
    assert held.as_dict() == {"A": 1}


def test_empty_lists_make_any_false_and_all_and_none_true():
    assert not TagQuery(any=[]).matches(["A"])
    assert TagQuery(all=[]).matches(["A"])
    assert TagQuery(none=[]).matches(["A"])


def test_queries_nest():
    query = TagQuery.model_validate({"all": ["A", {"any": ["B", {"none": ["C"]}]}]})
    assert query.matches(["A.X"])
    assert query.matches(["A", "B", "C"])
    assert not query.matches(["A", "C"])
    assert not query.matches(["B"])
    assert not TagQuery(any=["A"], exact=True).matches(["A.X"])


def test_names_ignore_case_and_keep_their_declared_spelling():
    registry = TagRegistry(["Status.Burning"])
    assert registry.resolve("status.BURNING") == "Status.Burning"
    assert registry.resolve("STATUS") == "Status"
    assert TagCounter(["Status.Burning"]).has("STATUS.burning")


def test_a_redirect_maps_an_old_name_to_its_new_one():
    registry = TagRegistry(["Status.Burning"])
    registry.redirect("Status.OnFire", "Status.Burning")
    registry.redirect("Fire", "status.onfire")
    assert registry.resolve("fire") == "Status.Burning"
    with pytest.raises(TagError, match="cycle"):
        registry.redirect("Status.Burning", "Fire")


def test_an_undeclared_tag_is_refused_with_the_nearest_name():
    registry = TagRegistry(["Status.Burning", "Game.Warmup"])
    with pytest.raises(TagError, match=r"did you mean 'Status\.Burning'"):
        registry.resolve("Status.Burnin")


@pytest.mark.parametrize("name", ["", "A..B", ".A", "A B", "A.B\n", "A" * 201])
def test_a_malformed_tag_is_refused(name):
    with pytest.raises(TagError):
        TagRegistry([name])


def under(held, wanted):
    return f"{held.lower()}.".startswith(f"{wanted.lower()}.")


@given(st.lists(st.tuples(tags, st.booleans())), tags)
def test_counts_agree_with_a_plain_list(changes, wanted):
    counter, plain = TagCounter(), []
    for tag, adding in changes:
        counter.add(tag, 1 if adding else -1)
        if adding:
            plain.append(tag.lower())
        elif tag.lower() in plain:
            plain.remove(tag.lower())
    assert counter.count(wanted) == sum(under(tag, wanted) for tag in plain)
    assert counter.count(wanted, exact=True) == plain.count(wanted.lower())
    assert counter.has(wanted) == any(tag_matches(tag, wanted) for tag in plain)


@given(st.lists(tags), st.lists(tags))
def test_none_is_the_opposite_of_any_and_all_needs_each(held, wanted):
    found = [any(under(tag, name) for tag in held) for name in wanted]
    assert TagQuery(any=wanted).matches(held) == any(found)
    assert TagQuery(none=wanted).matches(held) == (not any(found))
    assert TagQuery(all=wanted).matches(held) == all(found)
