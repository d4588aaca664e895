"""Listings, load states, actions and their undoing."""

import gc
import threading
import weakref

import pytest

from sheliak.content import (
    ExperienceLoader,
    ExperienceState,
    FeatureState,
    ListingFeed,
    Priority,
    Ref,
)
from sheliak.core import Handle, SheliakError
from tests.support.content import GameMode

APPLIED = ["+base", "+shooter", "+extra", "+shared", "+duel"]
UNDONE = ["-duel", "-shared", "-extra", "-shooter", "-base"]


def note(text, fails="never"):
    return f'actions = [{{ type = "Note", text = "{text}", fails = "{fails}" }}]'


@pytest.fixture
def game(disk):
    disk.feature("base", {"hud/wait": "", "sounds/shot": "", "items/spare": ""}, note("base"))
    files = {
        "experiences/duel": f'action_sets = ["shared", "shared"]\nitems = ["gun"]\n{note("duel")}',
        "action_sets/shared": f'features = ["Extra"]\n{note("shared")}',
        "items/gun": 'sound = "shot"',
        "maps/yard": "",
        "duel.png": "",
        "listings/duel": """
            title = "Duel"
            picture = "duel.png"
            experience = "duel"
            map = "yard"
            loading_screen = "wait"
            bots = 7
        """,
    }
    disk.feature("shooter", files, f'dependencies = ["base"]\n{note("shooter")}')
    disk.feature("extra", {}, f'dependencies = ["base"]\n{note("extra")}')
    disk.feature("menu", {"experiences/menu": note("menu")})
    return disk


def loading(disk, name="duel", **hooks):
    loader = ExperienceLoader(disk.library(), [], **hooks)
    loader.load(name)
    return loader


def test_an_experience_names_features_actions_and_shared_sets(game):
    loader = loading(game)
    experience = loader.finish()
    assert type(experience) is GameMode
    assert experience.items[0].id == "shooter:items/gun"
    assert loader.features == ("base", "shooter", "extra")
    assert loader.target == APPLIED


def test_listings_arrive_one_by_one_and_load_nothing_else(game):
    files = {
        "rules.py": "1 / 0",
        "experiences/x": "[broken",
        "listings/first": 'title = "Zoo"\norder = -1\nexperience = "x"',
        "listings/hidden": 'title = "Secret"\nhidden = true\nexperience = "x"',
        "listings/wrong": 'title = "Wrong"\nexperience = "xx"',
    }
    game.feature("mod", files, 'module = "rules"')
    library = game.library()
    feed, arrived, counts = ListingFeed(library), [], []
    feed.arrived.connect(arrived.append)
    while not feed.done:
        feed.pump(steps=1)
        counts.append(len(feed.listings))
    zoo, duel = feed.listings
    assert (counts, arrived, len(feed.all_listings)) == ([1, 1, 1, 2], [zoo, duel], 3)
    assert (duel.experience, duel.map) == (
        Ref("shooter:experiences/duel"),
        Ref("shooter:maps/yard"),
    )
    assert (duel.loading_screen.id, duel.bots) == ("base:hud/wait", 7)
    assert duel.picture == game.root / "shooter/duel.png"
    assert all(":listings/" in name for name in library.loaded)
    assert [problem.line for problem in feed.problems] == [2]
    feed.close()
    assert library.loaded == ()


def test_states_come_in_order_with_rising_progress(game):
    loader, states, progress = ExperienceLoader(game.library(), []), [], []
    loader.state_changed.connect(lambda state: states.append((state.value, len(loader.target))))
    assert loader.state is ExperienceState.UNLOADED
    loader.load("duel")
    while not loader.pump(steps=1):
        assert (loader.target, loader.experience) == ([], None)
        assert loader.status
        progress.append(loader.progress)
    assert progress == sorted(progress)
    assert len(set(progress)) >= 4 and progress[-1] < loader.progress == 1
    loader.unload()
    assert states == [
        ("Loading", 0),
        ("LoadingFeatures", 0),
        ("ExecutingActions", 3),
        ("Loaded", 5),
        ("Deactivating", 5),
        ("Unloaded", 10),
    ]


@pytest.mark.parametrize("pace", [{"steps": 1}, {"steps": 3}, {"seconds": 0}, {"seconds": 10}])
def test_the_pace_of_loading_changes_nothing(game, pace):
    loader, at_once = loading(game), loading(game)
    while not loader.pump(**pace):
        pass
    assert loader.experience == at_once.finish()
    assert (loader.target, loader.library.loaded) == (APPLIED, at_once.library.loaded)


def test_features_climb_their_states_with_dependencies_first(game):
    loader, history = ExperienceLoader(game.library(), []), []

    def record(*_):
        history.append(tuple(loader.feature_state(name) for name in ("base", "shooter", "menu")))

    record()
    loader.load("duel")
    while not loader.pump(steps=1):
        record()
    record()
    assert list(dict.fromkeys(shooter for _, shooter, _ in history)) == list(FeatureState)
    assert all(
        base >= shooter and menu is FeatureState.INSTALLED for base, shooter, menu in history
    )
    loader.unload()
    assert loader.feature_state("base") is FeatureState.INSTALLED


def test_an_unknown_feature_or_a_cycle_fails_the_load_by_name(game):
    game.write("menu/experiences/menu.toml", 'features = ["exrta"]')
    assert game.errors(loading(game, "menu").finish) == [
        "menu/experiences/menu.toml:1: features[0]: no feature is named 'exrta'; "
        "did you mean 'extra'?"
    ]
    game.feature("base", {"sounds/shot": ""}, 'dependencies = ["extra"]')
    loader = loading(game)
    assert game.errors(loader.finish) == [
        "base/feature.toml:3: features depend on each other in a cycle: base -> extra -> base"
    ]
    assert (loader.state, loader.library.loaded) == (ExperienceState.UNLOADED, ())


def test_loaded_callbacks_run_once_by_priority_and_late_ones_at_once(game):
    loader, calls = loading(game), []
    for name, priority in [("bots", "LOW"), ("ada", "NORMAL"), ("teams", "HIGH"), ("bo", "NORMAL")]:
        loader.when_loaded(lambda _, name=name: calls.append(name), Priority[priority])
    loader.when_loaded(pytest.fail).close()
    loader.finish()
    loader.when_loaded(lambda experience: calls.append(experience.id), Priority.LOW)
    loader.load("duel")
    loader.finish()
    assert calls == ["teams", "ada", "bo", "bots", "shooter:experiences/duel"]


def test_a_failing_callback_unloads_the_half_made_game(game):
    loader = loading(game)
    loader.when_loaded(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        loader.finish()
    assert (loader.target, loader.library.loaded) == (APPLIED + UNDONE, ())


def test_unloading_undoes_in_reverse_and_frees_every_asset(game):
    def before_actions(_):
        loader.target.append("+map")
        return Handle(lambda: loader.target.append("-map"))

    loader = ExperienceLoader(game.library(), [], before_actions=before_actions)
    for _ in range(50):
        loader.load("duel")
        watched = [weakref.ref(loader.finish()), weakref.ref(loader.library.get("items/spare"))]
        loader.unload()
        assert loader.library.loaded == ()
    gc.collect()
    assert [asset() for asset in watched] == [None, None]
    assert loader.target == ["+map", *APPLIED, *UNDONE, "-map"] * 50


def test_a_load_that_fails_halfway_is_undone(game):
    game.write("shooter/action_sets/shared.toml", f"# Shared.\n{note('shared', 'apply')}")
    loader = loading(game)
    loader.when_loaded(pytest.fail)
    assert game.errors(loader.finish) == [
        "shooter/action_sets/shared.toml:2: Note failed: RuntimeError: out of ink"
    ]
    assert loader.target == ["+base", "+shooter", "-shooter", "-base"]
    assert (loader.state, loader.library.loaded) == (ExperienceState.UNLOADED, ())


@pytest.mark.logs_errors
def test_a_failing_undo_stops_no_other(game, caplog):
    game.feature("extra", {}, note("extra", "undo"))
    loader = loading(game)
    loader.finish()
    loader.unload()
    assert loader.target == APPLIED + UNDONE
    assert "smudged" in caplog.text


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("items = 3", []),
        (note("x", "apply"), ["-menu", "+base", "+shooter", "-shooter", "-base", "+menu"]),
    ],
)
def test_a_failed_load_leaves_the_previous_experience_whole(game, text, changes):
    game.write("shooter/experiences/duel.toml", text)
    loader = loading(game, "menu")
    menu, loaded = loader.finish(), loader.library.loaded
    loader.load("duel")
    loader.when_loaded(pytest.fail)
    game.errors(loader.finish)
    assert loader.experience is menu
    assert (loader.state, loader.library.loaded) == (ExperienceState.LOADED, loaded)
    assert (loader.target, loader.features) == (["+menu", *changes], ("menu",))


def test_a_new_experience_replaces_the_old(game):
    loader = loading(game)
    loader.finish()
    loader.load("menu")
    loader.finish()
    assert loader.target == [*APPLIED, *UNDONE, "+menu"]
    assert loader.library.loaded == ("menu:experiences/menu",)


def test_games_that_share_a_library_keep_their_own_assets(game):
    first = loading(game)
    second = ExperienceLoader(first.library, [])
    second.load("menu")
    first.finish(), second.finish()
    spare = first.library.get("items/spare")
    second.unload()
    assert first.library.get("items/spare") is spare


@pytest.mark.parametrize("steps", range(6))
def test_cancelling_at_any_step_leaves_nothing(game, steps):
    loader = loading(game)
    assert not loader.pump(steps=steps)
    loader.cancel()
    assert (loader.state, loader.target, loader.library.loaded) == (
        ExperienceState.UNLOADED,
        [],
        (),
    )


def test_slow_jobs_run_off_the_thread_and_count_toward_progress(game):
    release = threading.Event()
    jobs = [("Baking", threading.get_ident), ("Compiling", lambda: release.wait(30))]
    loader = loading(game, prepare=lambda _: jobs)
    while loader.status != "Compiling":
        assert not loader.pump()
    assert (loader.state, loader.progress) == (ExperienceState.LOADING, pytest.approx(0.675))
    release.set()
    loader.finish()
    assert loader.prepared["Compiling"] is True
    assert loader.prepared["Baking"] != threading.get_ident()


def test_a_failing_job_fails_the_load(game):
    def bake():
        raise SheliakError("no floor")

    loader = loading(game, prepare=lambda _: [("Baking", bake)])
    with pytest.raises(SheliakError, match="no floor"):
        loader.finish()
    assert (loader.state, loader.target, loader.library.loaded) == (
        ExperienceState.UNLOADED,
        [],
        (),
    )


def test_an_action_cannot_unload_its_own_experience(game):
    loader = loading(game, before_actions=lambda _: loader.unload())
    with pytest.raises(SheliakError, match="from inside an action"):
        loader.finish()
    assert loader.state is ExperienceState.UNLOADED
