"""The shipped widgets and sounds, and a model of a match in full swing."""

from pathlib import Path

import sheliak.games
from sheliak.content import parse_definition
from sheliak.gameplay.hud import Widget
from sheliak.gameplay.hud.schema import CLASSES as WIDGETS
from sheliak.generate.sounds import Sound
from sheliak.generate.sounds.schema import CLASSES as SOUNDS

GAMES = Path(sheliak.games.__file__).parent
BLUE, ORANGE = (0.13, 0.52, 1.0), (1.0, 0.5, 0.08)


def _shipped(kind):
    return {
        path.stem: parse_definition(kind, path.read_text("utf-8"), (*WIDGETS, *SOUNDS))
        for feature in ("base", "shooter")
        for path in sorted((GAMES / feature / kind.asset_type).glob("*.toml"))
    }


def shipped_widgets():
    return _shipped(Widget)


def shipped_sounds():
    return _shipped(Sound)


def match_widgets():
    widgets = shipped_widgets()
    return [
        widgets[name] for name in widgets if name not in ("front_end", "loading", "second_player")
    ]


def _team(number, name, colour, score, names):
    players = [
        {
            "name": name,
            "kills": 7 - 2 * row,
            "deaths": 2 + row,
            "assists": row,
            "me": name == "Ada",
            "bot": name != "Ada",
            "alive": row != 2,
        }
        for row, name in enumerate(names)
    ]
    mine = number == 1
    return {
        "id": number,
        "name": name,
        "colour": colour,
        "score": score,
        "mine": mine,
        "players": players,
    }


def kill(killer, victim, age=1.0, weak=False):
    return {
        "killer": killer,
        "killer_colour": BLUE,
        "victim": victim,
        "victim_colour": ORANGE,
        "icon": "rifle",
        "weak": weak,
        "mine": killer == "Ada",
        "age": age,
    }


def listing(number):
    text = "Two teams of four. The first to twenty-five eliminations wins."
    return {"id": f"game{number}", "title": f"Game {number}", "description": text, "picture": "map"}


def match_model():
    return {
        "pawn.alive": True,
        "player.name": "Ada",
        "player.colour": BLUE,
        "attributes.Health": 72.0,
        "attributes.MaxHealth": 100.0,
        "weapon.title": "Rifle",
        "weapon.magazine": 23,
        "weapon.capacity": 30,
        "weapon.spare": 90,
        "weapon.spread": 2.0,
        "view.field_of_view": 90.0,
        "slots": [
            {"number": 1, "title": "Rifle", "icon": "rifle", "active": True, "empty": False},
            {"number": 2, "title": "Pistol", "icon": "pistol", "active": False, "empty": False},
            {"number": 3, "title": "", "icon": "", "active": False, "empty": True},
        ],
        "match.title": "Elimination",
        "match.remaining": 247.2,
        "match.target": 25,
        "team.mine.score": 16,
        "team.mine.colour": BLUE,
        "team.other.score": 9,
        "team.other.colour": ORANGE,
        "teams": [
            _team(1, "Blue", BLUE, 16, ["Ada", "Vega", "Altair", "Deneb"]),
            _team(2, "Orange", ORANGE, 9, ["Rigel", "Mira", "Castor", "Antares"]),
        ],
        "feed": [kill("Vega", "Mira"), kill("Deneb", "Castor"), kill("Ada", "Rigel", weak=True)],
        "markers": [
            {"x": 0.3, "y": 0.4, "name": "Vega", "colour": BLUE, "health": 0.8, "friendly": True},
            {"x": 0.7, "y": 0.5, "name": "Mira", "colour": ORANGE, "health": 0.4},
        ],
    }
