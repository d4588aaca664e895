"""`sheliak why`: play a match up to a moment, and ask about it."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from . import options
from .opening import open_content
from .terminal import say, table, warn


def why(
    context: typer.Context,
    experience: options.Experience,
    actor: Annotated[
        str, typer.Argument(metavar="[ACTOR]", help="A name or an id. With none, list them.")
    ] = "",
    question: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[QUESTION]",
            help="ready, state, or ability, attribute, tag, component or interaction and a name.",
        ),
    ] = None,
    after: options.After = 5.0,
    seed: options.Seed = 0,
    map_: options.Map = None,
    bots: options.Bots = None,
    skill: options.Skill = None,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="NAME", help="Add a human, who stands idle. Repeatable."),
    ] = None,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Play the match that `sim` would, up to a moment, and ask why an actor is as it is."""
    from sheliak.match import Match, Why

    from .progress import load_with_progress

    with redirect_stdout(sys.stderr):
        catalog = open_content(context, content, sets, log)
        skills = None if skill is None else [name.strip() for name in skill.split(",")]
        with Match(
            experience,
            map=map_,
            seed=seed,
            bots=bots,
            skill=skills,
            players=players or (),
            catalog=catalog,
            wait=False,
        ) as match:
            asker = Why(match, record=True)
            load_with_progress(match)
            match.run(after)
            if match.finished:
                warn(f"The match ended at {match.time:.2f} s.")
            head = {"experience": match.experience_id, "seed": seed, "tick": match.tick}
            if actor:
                answer = asker.ask(actor, " ".join(question or ()))
                text, body = str(answer), {"answer": answer.as_dict()}
            else:
                names = asker.actors()
                text = table([("Id", "Actor"), *names.items()])
                body = {"actors": {str(key): name for key, name in names.items()}}
            data = {**head, "hash": match.hash(), **body}
    say(json.dumps(data) if as_json else text)
