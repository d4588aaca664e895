"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer


def _up_to(most: float) -> Callable[[float | None], float | None]:
    def check(value: float | None) -> float | None:
        if value is not None and not 0 <= value <= most:
            raise typer.BadParameter(f"it must be a finite number from 0 to {most:.0f}")
        return value

    return check


Content = Annotated[
    list[Path] | None,
    typer.Option("--content", metavar="DIR", help="A feature, or a folder of them. Repeatable."),
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="TYPE/NAME.FIELD=VALUE", help="Change one value. Repeatable."),
]
Logs = Annotated[
    list[str] | None,
    typer.Option("--log", metavar="CHANNEL", help="Show a verbose log, such as init or phases."),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Experience = Annotated[
    str, typer.Argument(metavar="EXPERIENCE", help="As `sheliak list` names it.")
]
Body = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Look like the humanoid in a .glb, .gltf or .fbx file."),
]
Map = Annotated[
    str | None,
    typer.Option("--map", metavar="MAP", help="Play it on this map, in place of its own."),
]
Saves = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Read and write save slots here, a folder for each game."),
]
Record = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a replay; later matches go to NAME.2.EXT and so on."),
]
Seed = Annotated[int, typer.Option(metavar="N", help="One seed gives one match.")]
Bots = Annotated[
    int | None,
    typer.Option(metavar="N", help="How many bots play; by default they fill the slots."),
]
Skill = Annotated[
    str | None,
    typer.Option(metavar="NAME[,NAME]", help="The bots' skill, or one for each team: hard,easy."),
]
Seconds = Annotated[
    float | None,
    typer.Option(metavar="S", callback=_up_to(1e9), help="Stop after this much play."),
]
After = Annotated[
    float,
    typer.Option(metavar="S", callback=_up_to(3600), help="Seconds of play first."),
]
Latency = Annotated[
    float,
    typer.Option(metavar="MS", callback=_up_to(2000), help="Add a round trip, to try prediction."),
]
