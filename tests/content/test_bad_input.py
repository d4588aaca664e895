"""Each mistake is one `FILE:LINE` message."""

import os
import random
import unicodedata
from textwrap import dedent

import pytest

from sheliak.content import Catalog, ContentError, ListingFeed
from tests.support.content import CLASSES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('titel = "x"', "titel: Item has no such field; did you mean 'title'?"),
        (
            "weapon = { damge = 1 }",
            "weapon.damge: Weapon has no such field; did you mean 'damage'?",
        ),
        ("weapon = {}", "weapon: the field 'damage' is missing"),
        ("weapon = 3", "weapon: must be a table, not 3"),
        ("weapon.damage = true", "weapon.damage: must be a number, not true"),
        ('weapon.damage = "5"', "weapon.damage: must be a number, not '5'"),
        ("weapon = { damage = 1, magazine = 2.5 }", "must be a whole number, not 2.5"),
        ("weapon = { damage = 1, falloff = [[1, 1], [0, 1]] }", "a curve's x values must rise"),
        ('weapon = { damage = 1, mode = "brust" }', "not 'brust'; did you mean 'burst'?"),
        ("title = 5", "title: must be text in quotes, not 5"),
        ("title = 2020-01-01", "title: must be text in quotes, not 2020-01-01"),
        ('slots = "hand"', "slots: must be a list, not 'hand'"),
        ('slots = { ad = ["x"] }', "write { add = [...], remove = [...] }"),
        ("offset = [1]", "offset: has too few items: 1"),
        ("offset = [1, 2, 3, 4]", "offset: may have at most 3 items"),
        ('power = "5"', "power: must be a number or a table, not '5'"),
        ("power = { damage = [] }", "power.damage: must be a number, not a list"),
        ('tags = ["Status.Hto"]', "'Status.Hto' is not declared; did you mean 'Status.Hot'?"),
        ('needs.any = [{ all = ["Statu"] }]', "needs.any[0].all[0]: the tag 'Statu' is not"),
        ("needs.any = [{ al = [] }]", "TagQuery has no such field; did you mean 'all'?"),
        ('effects = ["bunr"]', "there is no asset 'bunr' in effects/; did you mean 'burn'?"),
        ('effects = ["sounds/shot"]', "must be an asset in effects/, not 'base:sounds/shot'"),
        ('effects = ["shot"]', "there is 'sounds/shot', in another folder"),
        ('effects = ["bsae:burn"]', "no feature is named 'bsae'; did you mean 'base'?"),
        ('effects = ["../other/effects/far"]', "is not an id"),
        ('effects = ["other:far"]', 'add "other" to dependencies in its feature.toml'),
        ('effects = ["far"]', 'add "other" to dependencies in its feature.toml'),
        ("effects = [1]", "effects[0]: must be an id or a table, not 1"),
        ('effects = [{ type = "Brun" }]', "no Effect class is named 'Brun'; did you mean 'Burn'?"),
        ('effects = [{ type = "Sound" }]', "Sound is not a kind of Effect"),
        ('sound = "shoot"', "sound: there is no asset 'shoot' in sounds/; did you mean 'shot'?"),
        ('upgrade = "nothing"', "upgrade: there is no asset 'nothing'"),
        ("upgrade = {}", "upgrade: must be an id, not a table"),
        ('mesh = "../other/feature.toml"', "leads out of the feature"),
        ('mesh = "/etc/hostname"', "leads out of the feature"),
        ("mesh = 'C:\\x.obj'", "leads out of the feature"),
        ('mesh = "sounds/shoot.toml"', "did you mean 'shot.toml'?"),
        ('mesh = "sounds"', "is not a file"),
        ("weapon.damage = nan", "weapon.damage: must be a finite number, not nan"),
        ("extra.deep = [-inf]", "extra.deep[0]: must be a finite number, not -inf"),
        ("power = 1e999", "must be a finite number"),
        ("power = 1" + "0" * 400, "power: this number is too large"),
        ("power = 1" + "0" * 5000, "this number is too large"),
        ('extends = "a"', "cannot extend itself"),
        ('extends = "effects/burn"', "of another type"),
        ("extends = 3", "extends: must be one id, not 3"),
        ('id = "b"', "id: the file's name gives it"),
        ("title = Rifle", 'not valid TOML: invalid value; write text in "quotes"'),
        ("title = “Rifle”", "use straight quotes"),
        ("slots = " + "[" * 100_000, "nested at most 48 deep"),
        ('title =\xa0"Rifle"', "a special space"),
        ("slots = [" + "1," * 50_001 + "]", "at most 50,000 values"),
        ("extra" + ".a" * 100_000 + " = 1", "nested at most 48 deep"),
        ("extra" + ".a" * 30 + " = " + "[" * 30 + "]" * 30, "nested at most 48 deep"),
        ('"a\\nb\\u001b" = 1', "x1b: Item has no such field"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_one_message_with_its_line(disk, text, cause):
    files = {"items/a": f"# A comment.\n{text}\n", "effects/burn": "", "sounds/shot": ""}
    disk.feature("base", files, 'tags = ["Status.Hot"]')
    disk.feature("other", {"effects/far": ""})
    [line] = disk.errors()
    assert line.startswith("base/items/a.toml:2: ")
    assert cause in line


def test_lines_are_found_in_every_form_of_table(disk):
    text = '''
        title = """ [[[ a.b.c
        seconds = 1 """
        slots = [
            "a",  # a comment
            2,
        ]
        [[effects]]
        seconds = 1
        [[effects]]
        "seconds" = "x"
        [effects.then]
        then.seconds = false
    '''
    disk.feature("base", {"items/a": text})
    assert [line.split(": ")[:2] for line in disk.errors()] == [
        ["base/items/a.toml:5", "slots[1]"],
        ["base/items/a.toml:10", "effects[1].seconds"],
        ["base/items/a.toml:12", "effects[1].then.then.seconds"],
    ]


def test_one_load_reports_every_file_once_and_nothing_that_merely_follows(disk):
    disk.feature(
        "base",
        {
            "items/a": 'title = 1\neffects = ["burn", "burn"]\nparts = ["b"]\nsound = "shot"',
            "items/b": 'effects = ["burn"]\nupgrade = "c"',
            "effects/burn": "#\nseconds = true",
            "sounds/shot": "[broken",
        },
    )
    places = [line.split(": ")[0] for line in disk.errors(lambda: disk.library().get("items/a"))]
    assert places == [
        "base/effects/burn.toml:2",
        "base/items/a.toml:1",
        "base/items/b.toml:2",
        "base/sounds/shot.toml:1",
    ]


def test_component_and_action_mistakes_are_named(disk):
    text = """
        [components.Leg]
        [components.Hands]
        itme = 1
        marks = ["Nope"]
        [components.Badge]
        [components.Legs]
        speed = "fast"
    """
    disk.feature("base", {"pawns/a": text, "experiences/a": '[[actions]]\ntext = "x"'})
    assert disk.errors() == [
        'base/experiences/a.toml:1: actions[0]: needs type = "...", a kind of Action: Note',
        "base/pawns/a.toml:1: components.Leg: no Component class is named 'Leg'; "
        "did you mean 'Legs'?",
        "base/pawns/a.toml:3: components.Hands.itme: Hands has no such setting; "
        "did you mean 'item'?",
        "base/pawns/a.toml:4: components.Hands.marks[0]: the tag 'Nope' is not declared",
        "base/pawns/a.toml:5: components.Badge: the setting 'number' is missing",
        "base/pawns/a.toml:7: components.Legs.speed: must be a number, not 'fast'",
    ]


def test_each_cycle_is_named_once(disk):
    files = {
        "effects/a": 'then = "b"',
        "effects/b": 'then = "a"',
        "items/a": 'extends = "b"',
        "items/b": 'extends = "a"',
        "items/c": 'extends = "b"',
    }
    disk.feature("x", files)
    disk.feature("p", {}, 'dependencies = ["q"]')
    disk.feature("q", {}, 'dependencies = ["p"]')
    assert disk.errors() == [
        "p/feature.toml:3: features depend on each other in a cycle: p -> q -> p",
        "x/effects/b.toml:1: then: assets contain each other in a cycle: "
        "x:effects/a -> x:effects/b -> x:effects/a",
        "x/items/a.toml:1: extends: assets extend each other in a cycle: "
        "x:items/a -> x:items/b -> x:items/a",
    ]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ('format = 2\nname = "mod"\nnew = 1', "1: format 2 needs a newer Sheliak"),
        ('name = "mod"', "1: the field 'format' is missing"),
        ('format = 1\nname = "a:b"', "2: name: a feature's name is up to 64 letters"),
        ('format = 1\nname = "mod"\ndependancies = []', "did you mean 'dependencies'?"),
        ('format = 1\nname = "mod"\ndependencies = ["bas"]', "3: dependencies: no feature is"),
        ('format = 1\nname = "mod"\ntags = [\n"A B"]', "4: 'A B' is not a tag"),
        ('format = 1\nname = "mod"\nredirects = { A = "B" }', "3: redirects: the tag 'B' is not"),
        ('format = 1\nname = "mod"\nmodule = "../base/x"', "3: module: '../base/x.py' leads out"),
        ('format = 1\nname = "mod"\nactions = [{ type = "Not" }]', "3: actions[0].type: no Action"),
        ("format = 1\nname = ", "2: not valid TOML"),
    ],
)
def test_a_broken_manifest_is_reported_and_stops_no_other_feature(disk, manifest, message):
    disk.feature("base", {"listings/a": 'title = "A"\nexperience = "a"', "experiences/a": ""})
    disk.write("mod/feature.toml", manifest)
    [line] = disk.errors()
    assert line.startswith("mod/feature.toml:")
    assert message in line
    disk.catalog().check(["base"])
    assert [listing.title for listing in ListingFeed(disk.library()).finish()] == ["A"]


def test_a_lost_dependency_hides_only_the_mistakes_that_it_could_explain(disk):
    disk.feature("base", {"items/rifle": ""}, 'tags = ["Hot"]')
    files = {
        "items/a": 'extends = "rifle"',
        "items/b": 'tags = ["Hot"]\nparts = ["rifle"]\ntitle = 1',
    }
    disk.feature("mod", files, 'dependencies = ["bsae"]')
    assert disk.errors() == [
        "mod/feature.toml:3: dependencies: no feature is named 'bsae'; did you mean 'base'?",
        "mod/items/b.toml:3: title: must be text in quotes, not 1",
    ]


def test_clashing_names_name_both_files(disk):
    disk.feature("base", {"items/a": "", "items/b": ""})
    disk.write("base/Items/A.toml")
    if len(os.listdir(disk.root / "base")) == 2:
        pytest.skip("this file system ignores case")
    disk.feature("mod")
    disk.write("mod copy/feature.toml", 'format = 1\nname = "Mod"')
    assert disk.errors() == [
        "base/items/a.toml:1: this file and base/Items/A.toml have the same id, 'items/a'; "
        "rename one",
        "mod copy/feature.toml:2: this feature and mod/feature.toml are both named 'mod'; "
        "rename one",
    ]
    assert disk.library().get("items/b").id == "base:items/b"


def test_an_unknown_folder_gets_the_nearest_type(disk):
    disk.feature("base", {"itmes/a": "", "art/a.png": "", "tests/case": ""})
    assert disk.errors() == [
        "base/itmes/a.toml:1: 'itmes' is not an asset type; did you mean 'items'?"
    ]


def test_a_missing_folder_is_named(disk):
    disk.feature("base")
    [line] = disk.errors(lambda: Catalog([disk.root / "bsae"], CLASSES))
    assert line.startswith("bsae: cannot read this folder")
    assert line.endswith("did you mean 'base'?")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_editors_save_them_are_harmless(disk, encoding):
    folder = unicodedata.normalize("NFD", "Mès jeux")
    disk.write(f"{folder}/Feature.TOML", 'format = 1\r\nname = "mine"\r\n'.encode(encoding))
    disk.write(f"{folder}/Items/Épée.Toml", '# é\r\ntitle = "Épée"\r\n'.encode(encoding))
    for junk in [
        "a.toml~",
        "a.toml.bak",
        "#a.toml#",
        ".#a.toml",
        "._a.toml",
        "~$a.toml",
        ".git/a.toml",
    ]:
        disk.write(f"{folder}/Items/{junk}", b"\xff[")
    library = disk.library()
    library.catalog.check()
    assert library.ids() == ("mine:items/épée",)
    assert library.get("items/ÉPÉE").title == "Épée"


def test_other_encodings_are_refused_with_the_line(disk):
    disk.feature("base", {"items/a": '\ntitle = "é"'.encode("latin-1")})
    assert disk.errors() == ["base/items/a.toml:2: this is not UTF-8 text; save the file as UTF-8"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_cannot_leave_a_feature_and_pipes_are_not_read(disk):
    disk.feature("base", {"items/a": 'mesh = "art/secret.obj"'})
    secret = disk.write("outside/secret.obj", "x = 1")
    (disk.root / "base/art").symlink_to(secret.parent)
    (disk.root / "base/items/b.toml").symlink_to(secret)
    (disk.root / "base/items/c.toml").symlink_to("nowhere")
    (disk.root / "base/items/loop").symlink_to(disk.root / "base")
    os.mkfifo(disk.root / "base/items/d.toml")
    causes = [
        "leads out",
        "leads out",
        "leads out",
        "link to nothing",
        "not an ordinary",
        "holds it",
    ]
    for line, cause in zip(disk.errors(), causes, strict=True):
        assert cause in line


def test_limits_are_refused(disk, monkeypatch):
    chain = {f"items/n{n:02}": f'extends = "n{n - 1:02}"' if n else "" for n in range(20)}
    disk.feature("base", {**chain, "items/big": "#" * (2**20 + 1)})
    assert disk.errors() == [
        "base/items/big.toml:1: a data file may have at most 1,048,576 bytes",
        "base/items/n17.toml:1: extends: an asset may have at most 16 ancestors",
    ]
    monkeypatch.setattr("sheliak.content.files.MAX_FILES", 10)
    assert disk.errors() == ["base/feature.toml:1: a feature may hold at most 10 files and folders"]


def test_a_long_chain_of_assets_does_not_overflow(disk):
    chain = {f"effects/n{n}": f'then = "n{n + 1}"' for n in range(200)}
    disk.feature("base", {**chain, "effects/n200": ""})
    [line] = disk.errors(lambda: disk.library().get("effects/n0"))
    assert line.endswith("assets may contain one another at most 32 deep")


def test_a_flood_of_mistakes_is_cut_short(disk):
    disk.feature("base", {"items/a": f"tags = {[f'T{n}' for n in range(5000)]}"})
    lines = disk.errors()
    assert (len(lines), lines[0]) == (501, "stopped after 500 problems")


SAMPLES = {
    "feature.toml": """
        format = 1
        name = "base"
        dependencies = []
        tags = ["A.B"]
        redirects = { Old = "A.B" }
        actions = [{ type = "Note", text = "x" }]
    """,
    "items/a.toml": """
        title = "A"
        tags = ["A.B"]
        needs = { any = ["A", { none = ["Old"] }] }
        slots = { add = ["x"], remove = ["hand"] }
        mesh = "items/a.toml"
        power = { damage = 2, mode = "burst", falloff = [[0, 1], [2, 3]] }
        [[effects]]
        type = "Burn"
        then = { seconds = 1.5 }
    """,
    "items/b.toml": """
        extends = "base:items/a"
        unset = ["title"]
        parts = ["a"]
        effects = { remove = [{ type = "Burn" }] }
        power.magazine = 3
    """,
    "pawns/a.toml": """
        components.Legs = false
        [components.Hands]
        item = "b"
        marks = ["A"]
    """,
}
VALUES = [
    *["nan", "-1", "true", '""', '"a"', '"b"', '"../a"', '"\\u0000"', '":"', "[]", "{}", "[[]]"],
    *["[{}]", "1979-05-27", "{ add = [{}] }", "{ remove = [1] }", "{ unset = 1 }", "{ type = 1 }"],
    *['"' + "x" * 300 + '"', '["base"]', '{ type = "Item" }', "{ '' = 1 }", "0xFFFFFFFFFFFFFFFFFF"],
]
KEYS = ["type", "extends", "unset", "add", "id", "module", "name", "components", "actions", "tags"]


def mutated(text, rng):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    parts = lines[at].split(" = ")
    choice = rng.randrange(5)
    if choice == 0:
        lines[at] = f"{parts[0]} = {rng.choice(VALUES)}"
    elif choice == 1:
        lines[at] = " = ".join([rng.choice(KEYS), *parts[1:]])
    elif choice == 2:
        lines.insert(at, f"{rng.choice(KEYS)} = {rng.choice(VALUES)}")
    elif choice == 3 and lines[at].count('"') > 1:
        before, _, after = lines[at].split('"', 2)
        lines[at] = before + rng.choice(VALUES) + after
    else:
        cut = rng.randrange(len(lines[at]) + 1)
        lines[at] = lines[at][:cut] + rng.choice("[]{}\"'.,=#\\\0\r é") + lines[at][cut + 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize("rounds", [400, pytest.param(3000, marks=pytest.mark.slow)])
def test_only_located_content_errors_escape_from_mangled_files(disk, rounds):
    rng, refused = random.Random(rounds), 0
    for name, text in SAMPLES.items():
        disk.write(f"base/{name}", text)
    disk.catalog().check()
    for _ in range(rounds):
        name = rng.choice(list(SAMPLES))
        text = dedent(SAMPLES[name]).strip()
        for _ in range(rng.randint(1, 2)):
            text = mutated(text, rng)
        disk.write(f"base/{name}", text.encode())
        try:
            disk.catalog().check()
        except ContentError as error:
            refused += 1
            for problem in error.problems:
                assert problem.line >= 1 and " failed: " not in problem.cause, text
        disk.write(f"base/{name}", SAMPLES[name])
    assert rounds / 2 < refused < rounds
