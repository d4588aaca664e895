"""`matches.csv`: a row for each match."""

import csv
import io
import re
from typing import Any

from .plan import Plan
from .statistics import Group

Row = dict[str, Any]

_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")


def columns(plan: Plan) -> list[str]:
    teams = max(len(variant.experience.teams) for variant in plan.variants)
    return [
        *("match", *(path for path, _ in plan.settings.sweeps), "seed", "a_team", "status"),
        *("a_result", "winner", "winner_name", *(f"score_{n}" for n in range(1, teams + 1))),
        *("decided_at", "sim_seconds", "ticks", "deaths", "damage_by_a", "damage_by_others"),
        *("hash", "error", "replay"),
    ]


def rows_of(plan: Plan, groups: list[Group]) -> list[Row]:
    names, rows = columns(plan), []
    for group in groups:
        teams = {n: team.name for n, team in enumerate(group.variant.experience.teams, 1)}
        for played in group.played:
            job, outcome, _ = played
            row: Row = {
                "match": job.number,
                **group.variant.values,
                "seed": job.seed,
                "a_team": job.a_team,
                "status": outcome.status,
                "a_result": played.result_for(job.a_team) or None,
                "winner": outcome.winner,
                "winner_name": teams.get(outcome.winner or 0),
                **{f"score_{team}": score for team, score in outcome.scores.items()},
                "decided_at": outcome.decided_at,
                "sim_seconds": outcome.seconds,
                "ticks": outcome.ticks,
                "hash": outcome.hash or None,
                "error": outcome.error or None,
                "replay": plan.command(job),
            }
            if outcome.hash:
                weapons = outcome.weapons.values()
                row["deaths"] = sum(weapon.kills for weapon in weapons)
                row["damage_by_a"] = round(sum(weapon.damage_by_a for weapon in weapons), 2)
                row["damage_by_others"] = round(sum(w.damage_by_others for w in weapons), 2)
            rows.append({name: row.get(name) for name in names})
    return rows


def csv_of(plan: Plan, rows: list[Row]) -> str:
    text = io.StringIO()
    lines = (columns(plan), *(row.values() for row in rows))
    csv.writer(text).writerows(map(_as_text, line) for line in lines)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(cell, str) or _NUMBER.fullmatch(cell):
        return cell
    risky = cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r", "\n"))
    return f"'{cell}" if risky else cell
