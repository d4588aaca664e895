"""A small feature on top of the shooter, written afresh for each test that edits it."""

import shutil

WALL = '{ position = [0, 0, 0], size = [10, 1, 3], material = "stone" },\n]\nstarts'

FILES = {
    "feature.toml": """format = 1
name = "workshop"
dependencies = ["shooter"]
""",
    "experiences/bench.toml": """map = "yard"
pawn_data = "tester"
teams = [{ name = "Blue" }, { name = "Orange" }]
action_sets = ["hero", "character", "shooter"]
actions = [
    { type = "AddWidgets", widgets = ["sign"] },
    { type = "AddMappingContexts", contexts = ["keys"] },
    { type = "AddComponents", components = { Waypoint = { height = 2 } } },
    { type = "AddCueHandlers", handlers = [{ tag = "Cue.Dash", sound = "beep", visual = "puff" }] },
]
rules.EliminationScoring = { target = 25, time_limit = 600 }
bots = { controller = "robot", skill = "keen" }
""",
    "maps/yard.toml": """brushes = [
    { position = [0, 0, -1], size = [24, 24, 1], material = "stone" },
]
starts = [{ position = [0, -5, 0], team = 1 }, { position = [0, 5, 0], yaw = 180, team = 2 }]
materials.stone = { colour = [0.55, 0.52, 0.48] }
actors = [
    { template = "post", position = [8, 8, 0] },
    { template = "post", position = [-8, 8, 0], components = { Model = { scale = 3 } } },
]
""",
    "pawn_data/tester.toml": """extends = "shooter:shooter"
template = "runner"
camera = "over"
ability_sets = ["hero", "quick_bar", "kit"]
""",
    "pawns/walker.toml": """extends = "mannequin"
components.Movement = { run_speed = 5 }
components.Appearance = { body = "dummy" }
components.Cosmetics = false
components.Loadout = { items = ["gun"] }
""",
    "pawns/runner.toml": 'extends = "walker"\n',
    "actors/post.toml": 'components.Model = { prop = "crate", scale = 1 }\n',
    "actors/robot.toml": 'extends = "shooter:bot"\ncomponents.Brain = { tree = "idle" }\n',
    "trees/idle.toml": """blackboard = "notes"
root = { type = "Wait", name = "Doze", seconds = 99 }
""",
    "blackboards/notes.toml": 'extends = "soldier"\nkeys.mood = "int"\n',
    "skills/keen.toml": "aim_error = 2\n",
    "items/gun.toml": 'extends = "rifle"\nweapon = { damage = 10, spread = 0 }\n',
    "ability_sets/kit.toml": """abilities = [{ ability = "zap", input = "Input.Weapon.Melee" }]
effects = ["armour"]
attributes = ["stats"]
""",
    "attributes/stats.toml": "attributes = { Armour = 0, Charge = { value = 5, max = 50 } }\n",
    "effects/armour.toml": """duration = "infinite"
modifiers = [{ attribute = "Armour", add = 3 }]
""",
    "effects/spark.toml": 'modifiers = [{ attribute = "Charge", add = 1 }]\n',
    "abilities/zap.toml": """steps = [
    { type = "WaitSeconds", seconds = 1 },
    { type = "ApplyEffect", effect = "spark" },
]
""",
    "cameras/over.toml": 'extends = "third_person"\nfield_of_view = 80\n',
    "input/keys.toml": 'mappings = [{ key = "j", action = "Dash" }]\n',
    "hud/sign.toml": 'type = "Label"\ntext = "Hello"\nanchor = "top"\nsize = 40\n',
    "sounds/beep.toml": 'extends = "click"\nvolume = 0.5\n',
    "visuals/puff.toml": 'extends = "dash"\n',
    "props/crate.toml": 'extends = "first_aid"\n',
    "bodies/dummy.toml": 'extends = "mannequin"\n',
}


class Workshop:
    def __init__(self, parent):
        self.folder = parent / "workshop"
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def edit(self, name, old, new):
        """Saves as careful editors do: a backup, a temporary file, and a rename over the old."""
        path = self.folder / name
        text = path.read_text()
        assert old in text
        shutil.copy(path, f"{path}~")
        temporary = path.with_name(f"{path.name}.tmp")
        temporary.write_text(text.replace(old, new))
        temporary.replace(path)
