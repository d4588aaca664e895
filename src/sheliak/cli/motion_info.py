"""What `motion info` prints."""

import json
import os
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sheliak.core import SheliakError
from sheliak.motion.importing import MotionFile
from sheliak.motion.matching import Database
from sheliak.motion.report.coverage import REASONS

from .motion_files import Choices, count, given_database, line, read_file, stance_of, units_name
from .terminal import say, table

Facts = dict[str, Any]


def show_info(path: Path, choices: Choices, frame: int | None, *, as_json: bool) -> None:
    if os.path.isdir(path):
        raise SheliakError(line(f"{path}: this is a folder; `info` takes one file"))
    database = given_database([path], choices)
    if database is None:
        facts = _of_file(read_file(path, choices), choices, frame)
    else:
        facts = _of_database(database, path, frame)
    say(json.dumps(facts) if as_json else "\n\n".join(_paragraphs(facts)))


def _of_file(file: MotionFile, choices: Choices, frame: int | None) -> Facts:
    facts: Facts = {
        "file": str(file.path),
        "format": file.format,
        "joints": file.joints,
        "parents": [int(parent) for parent in file.parents],
        "clips": [
            {"name": name, "frames": clip.frames, "seconds": clip.seconds, "rate": clip.rate}
            for name, clip in file.clips.items()
        ],
        "detected": {name: found._asdict() for name, found in file.detected._asdict().items()},
        "meshes": [
            {
                "name": mesh.name,
                "vertices": len(mesh.positions),
                "triangles": len(mesh.triangles),
                "skinned": not mesh.rigid,
                "texture": mesh.texture and mesh.texture.mime_type,
            }
            for mesh in file.meshes
        ],
        "warnings": file.warnings,
    }
    try:
        mapped = stance_of(file, choices).joints
        facts["humanoid"] = {standard: file.joints[joint] for standard, joint in mapped.items()}
    except SheliakError as error:
        if choices.joint:
            raise
        facts["humanoid"] = None
        facts["not_humanoid"] = str(error).removeprefix(f"{file.path}: ")
    if frame is not None:
        clip = file.clip()
        _check_frame(facts, frame)
        facts |= {"frame": frame, "file_frame": frame + _dropped(facts)}
        facts["positions"] = dict(zip(file.joints, clip.positions(frame)[0].tolist(), strict=True))
    return facts


def _of_database(database: Database, path: Path, frame: int | None) -> Facts:
    rate, names = database.settings.rate, database.skeleton.names
    facts: Facts = {
        "file": str(path),
        "format": "motion database",
        "joints": names,
        "parents": database.skeleton.parents,
        "clips": [
            {
                "name": clip.name,
                "frames": clip.stop - clip.start,
                "seconds": (clip.stop - clip.start - (not clip.loop)) / rate,
                "rate": rate,
                "mirrored": clip.mirrored,
                "loop": clip.loop,
                "tags": clip.tags,
            }
            for clip in database.ranges
        ],
        "warnings": list(left_out(database)),
    }
    if frame is not None:
        _check_frame(facts, frame)
        positions = database.world_positions(database.ranges[0])[frame].tolist()
        facts |= {"frame": frame, "positions": dict(zip(names, positions, strict=True))}
    return facts


def left_out(database: Database) -> Iterator[str]:
    for name, start, end, reason in database.skipped:
        yield f"{name}: {start:.2f} to {end:.2f} s is left out: {REASONS.get(reason, reason)}"


def _dropped(facts: Facts) -> bool:
    return "detected" in facts and bool(facts["detected"]["t_pose"]["value"])


def _check_frame(facts: Facts, frame: int) -> None:
    clip = facts["clips"][0]
    if not 0 <= frame < clip["frames"]:
        cause = f"the clip {clip['name']!r} has frames 0 to {clip['frames'] - 1}"
        cause += " without its T-pose (--no-t-pose keeps that)" * _dropped(facts)
        raise SheliakError(line(f"{facts['file']}: --frame {frame} is out of range: {cause}"))


def _paragraphs(facts: Facts) -> Iterator[str]:
    sizes = f"{count(len(facts['joints']), 'joint')}, {count(len(facts['clips']), 'clip')}"
    yield line(f"{facts['file']}: {facts['format']}, {sizes}")
    if found := facts.get("detected"):
        units, up, t_pose = found["units"], found["up"], found["t_pose"]
        yield table(
            [
                ("Units", units_name(units["value"]), units["reason"]),
                ("Up", up["value"], up["reason"]),
                ("T-pose", "dropped" if t_pose["value"] else "none", t_pose["reason"]),
            ]
        )
    if mapped := facts.get("humanoid"):
        yield table(_humanoid_rows(mapped))
    elif "not_humanoid" in facts:
        yield line(facts["not_humanoid"][:1].upper() + facts["not_humanoid"][1:])
    names = ", ".join(map(line, facts["joints"]))
    yield textwrap.fill(f"Joints: {names}", 100, subsequent_indent="  ", break_on_hyphens=False)
    if facts["clips"]:
        yield table([("Clip", "Frames", "Seconds", "Rate", ""), *map(_clip_row, facts["clips"])])
    if facts.get("meshes"):
        head = ("Mesh", "Vertices", "Triangles", "Bound", "Texture")
        yield table([head, *map(_mesh_row, facts["meshes"])])
    if facts["warnings"]:
        causes = (warning.removeprefix(f"{facts['file']}: ") for warning in facts["warnings"])
        yield "\n".join(line(f"Warning: {cause}") for cause in causes)
    if "positions" in facts:
        head_line = f"Frame {facts['frame']} of {facts['clips'][0]['name']}, in metres with Z up"
        head_line += f" (the file's frame {facts.get('file_frame')}, after its T-pose)" * _dropped(
            facts
        )
        rows = [(name, *(f"{v:9.4f}" for v in place)) for name, place in facts["positions"].items()]
        yield f"{line(head_line)}\n{table(rows)}"


def _humanoid_rows(mapped: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    yield "Humanoid", "Joint, or left", "Right"
    for part in dict.fromkeys(name.removesuffix("_left").removesuffix("_right") for name in mapped):
        if part in mapped:
            yield part, mapped[part], ""
        else:
            yield part, mapped.get(f"{part}_left", "-"), mapped.get(f"{part}_right", "-")


def _clip_row(clip: Facts) -> tuple[object, ...]:
    notes = [*(word for word in ("mirrored", "loop") if clip.get(word)), *clip.get("tags", ())]
    numbers = (clip["frames"], f"{clip['seconds']:.2f}", f"{clip['rate']:.4g}")
    return (clip["name"], *numbers, ", ".join(notes))


def _mesh_row(mesh: Facts) -> tuple[object, ...]:
    bound = "skinned" if mesh["skinned"] else "rigid"
    return mesh["name"], mesh["vertices"], mesh["triangles"], bound, mesh["texture"] or "none"
