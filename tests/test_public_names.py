"""What is public stays: names in an `__all__`, commands, data fields and shipped asset ids.

After adding something on purpose, renew the list with `python -m tests.test_public_names`.
"""

import pkgutil
from importlib import import_module
from pathlib import Path

import typer

import sheliak
from sheliak.cli.app import app
from sheliak.core import Component
from sheliak.match.catalog import CLASSES, SHIPPED

SNAPSHOT = Path(__file__).with_name("public_names.txt")


def command_names(prefix, group):
    for name, command in getattr(group, "commands", {}).items():
        for part in command.params:
            yield from (f"{prefix} {name} {option}" for option in part.opts + part.secondary_opts)
        yield from command_names(f"{prefix} {name}", command)


def public_names():
    packages = [m.name for m in pkgutil.walk_packages(sheliak.__path__, "sheliak.") if m.ispkg]
    for name in ("sheliak", *packages):
        # The window's parts serve only the commands.
        if not name.startswith("sheliak.client."):
            package = import_module(name)
            for export in getattr(package, "__all__", ()):
                getattr(package, export)
                yield f"python {name}.{export}"
    yield from command_names("command", typer.main.get_command(app))
    for kind in CLASSES:
        fields = kind.setting_names if issubclass(kind, Component) else kind.model_fields
        yield f"class {kind.__name__}"
        yield from (f"field {kind.__name__}.{field}" for field in fields if field != "id")
    for file in SHIPPED.glob("*/*/**/*.toml"):
        feature, *path = file.relative_to(SHIPPED).with_suffix("").parts
        yield f"asset {feature}:{'/'.join(path)}"


def test_the_public_names_are_those_on_record():
    now, recorded = set(public_names()), set(SNAPSHOT.read_text().splitlines())
    assert sorted(recorded - now) == [], "these were public, and programs may use them"
    assert sorted(now - recorded) == [], "these are new: record them if that is on purpose"


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{name}\n" for name in sorted(set(public_names()))))
