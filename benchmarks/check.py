"""Discovery and `check` on 2,000 assets against 200.

The assets are whole small games: a mode, its listing, pawns, weapons, abilities and a HUD. What any
check pays once (imports, building validators, finding the shipped games, loading what they lend) is
measured on a feature of one such game and taken off both, so that it cannot flatter the ratio. It
exits with 1 if either ratio is over 12.

    python benchmarks/check.py [--rounds 7]
"""

import argparse
import gc
import platform
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from sheliak.content.discovery import discover
from sheliak.match import check_content, open_catalog

MOST = 12.0
_SMALL_RUNS = 4
GAME = {
    "experiences/game_N": 'extends = "elimination"\npawn_data = "hero_N"',
    "listings/game_N": 'title = "Game N"\nexperience = "game_N"',
    "pawn_data/hero_N": 'extends = "shooter"\ntemplate = "hero_N"\nability_sets.add = ["kit_N"]',
    "pawns/hero_N": 'extends = "mannequin"\ncomponents.Loadout.items = ["heavy_N"]',
    "items/gun_N": 'extends = "rifle"\nweapon.damage = N.5',
    "items/heavy_N": 'extends = "gun_N"\nweapon.magazine = 4',
    "ability_sets/kit_N": 'abilities = [{ ability = "heal_N", input = "Input.Jump" }]',
    "abilities/heal_N": 'steps = [{ type = "ApplyEffect", effect = "heal_N" }]',
    "effects/heal_N": 'modifiers = [{ attribute = "Health", add = N }]',
    "hud/ammo_N": 'type = "Label"\ntext = "{weapon.magazine} of N, {attributes.Health:whole}"',
}


def write_feature(folder, assets):
    files = {"feature": 'format = 1\nname = "many"\ndependencies = ["shooter"]'}
    for number in map(str, range(assets // len(GAME))):
        files |= {k.replace("N", number): text.replace("N", number) for k, text in GAME.items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.toml").write_text(text)


def check(folder):
    report = check_content(open_catalog(folder), ["many"])
    assert not report.errors and not report.warnings, report


def seconds(work, folder):
    gc.collect()
    start = time.process_time()
    work(folder)
    return time.process_time() - start


def measure(work, folders, rounds):
    """Milliseconds: the fixed cost, and what each size adds to the runs just before it."""
    fixed, few, many = [], [], []
    for _ in range(rounds):
        # The small difference is the noisy one, so it gets more samples.
        for _ in range(_SMALL_RUNS):
            fixed.append(seconds(work, folders[0]))
            few.append(seconds(work, folders[1]) - fixed[-1])
        many.append(seconds(work, folders[2]) - median(fixed[-_SMALL_RUNS:]))
    return [1000 * median(samples) for samples in (fixed, few, many)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    gc.set_threshold(20_000)  # As the command does.
    print(f"{platform.platform()}, Python {platform.python_version()}; median CPU time of {rounds}")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in (0, 200, 2000)]
        for folder in folders:
            write_feature(folder, int(folder.name) + len(GAME))
        for name, work in (("discovery", lambda folder: discover([folder])), ("check", check)):
            work(folders[0])
            fixed, few, many = measure(work, folders, rounds)
            ratios.append(many / few)
            print(
                f"{name}: {fixed:.1f} ms fixed, then {few:.1f} ms for 200 assets and "
                f"{many:.1f} ms for 2,000: {ratios[-1]:.1f} times (at most {MOST:.0f})"
            )
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()
