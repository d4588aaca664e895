"""Exact pose search, one query at a time, against BLAS, SciPy's cKDTree and faiss's flat index.

Needs the `bench` extra, and the CMU clips under SHELIAK_TEST_DATA.
"""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import faiss
import numpy as np
from scipy.spatial import cKDTree
from threadpoolctl import threadpool_info, threadpool_limits

from sheliak.motion.importing import read_motion
from sheliak.motion.matching import Database, Matcher, MatchSettings, Steering, build_database

DATA = Path(os.environ.get("SHELIAK_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
PLAYBACK_RATES = (0.9, 1.0, 1.1)
QUERIES = 2000
ROUNDS = 7

Search = Callable[[np.ndarray], int]


def real_database() -> Database:
    """Subject 16's clips at their own 120 Hz, mirrored, each at three speeds."""
    paths = sorted((DATA / "motion" / "cmu" / "locomotion").glob("16_*.bvh"))
    if not paths:
        sys.exit(f"no CMU clips under {DATA}; set SHELIAK_TEST_DATA")
    files = [read_motion(path) for path in paths]
    clips = {}
    for file in files:
        clip = file.clip().clip()
        for rate in PLAYBACK_RATES:
            clips[f"{file.path.stem} × {rate}"] = replace(clip, seconds=clip.seconds / rate)
    return build_database(files[0].skeleton, clips, MatchSettings(rate=120))


def recorded_queries(database: Database) -> np.ndarray:
    """What a character asks, ten times a second, as its stick changes every second or few."""
    random = np.random.default_rng(1)
    matcher, capsule, queries, yaw = Matcher(database, pose=False), Steering(), [], 0.0
    while len(queries) < QUERIES:
        speed, yaw = random.choice((0, 1, 1.6, 2.6, 4)), yaw + random.uniform(-2, 2)
        wish = (-speed * np.sin(yaw), speed * np.cos(yaw), 0.0)
        for _ in range(random.integers(10, 30)):
            for _ in range(6):
                capsule.update(1 / 60, wish)
                matcher.update(1 / 60, capsule.position, capsule.yaw, capsule.velocity, wish)
            queries.append(matcher.query)
    # Every contender gets the same numbers, whichever precision it works in.
    return np.array(queries[:QUERIES], np.float32)


def peers(rows: np.ndarray) -> dict[str, tuple[Search, type]]:
    """Each one's search, and the type of query that suits it."""
    half_norms = (rows * rows).sum(1) / 2
    columns, scores = np.ascontiguousarray(rows.T), np.empty(len(rows), np.float32)

    def by_rows(query: np.ndarray) -> int:
        return int(np.subtract(half_norms, np.dot(rows, query, out=scores), out=scores).argmin())

    def by_columns(query: np.ndarray) -> int:
        return int(np.subtract(half_norms, np.dot(query, columns, out=scores), out=scores).argmin())

    flat = faiss.IndexFlatL2(rows.shape[1])
    flat.add(rows)
    found = {
        "BLAS, by rows": (by_rows, np.float32),
        "BLAS, by columns": (by_columns, np.float32),
        "faiss flat index": (lambda query: int(flat.search(query[None], 1)[1][0, 0]), np.float32),
    }
    for size in (16, 64):
        for balanced in (True, False):
            tree = cKDTree(rows, size, balanced_tree=balanced)
            name = f"cKDTree, leaves of {size}, {'median' if balanced else 'midpoint'}"
            found[name] = (lambda query, tree=tree: int(tree.query(query)[1]), np.float64)
    # A tree does better on the rows' principal axes, so it gets those too.
    axes = np.linalg.eigh(np.cov(rows.T))[1]
    turned = cKDTree(rows @ axes, 32, balanced_tree=False)
    found["cKDTree, on principal axes"] = (lambda q: int(turned.query(q @ axes)[1]), np.float64)
    return found


def main() -> None:
    if any(name in os.environ for name in BLAS_OVERRIDES):
        # BLAS chose its kernel when it was loaded, so only a new process can choose again.
        plain = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
        os.execve(sys.executable, [sys.executable, *sys.argv], plain)
    threadpool_limits(1)
    faiss.omp_set_num_threads(1)
    database = real_database()
    queries = recorded_queries(database)
    frames = np.flatnonzero(database.usable)
    rows = database.features[frames]
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"{len(rows):,} searchable frames of {rows.shape[1]} features; {len(queries):,} queries")
    print(f"one thread; BLAS kernels: {', '.join(sorted(kernels))}")

    contenders = {"Sheliak": (lambda query: database.search(query)[0], np.float64), **peers(rows)}
    seconds, answers = dict.fromkeys(contenders, np.inf), {}
    for _ in range(ROUNDS):
        for name, (search, kind) in contenders.items():
            asked = list(queries.astype(kind))
            start = time.process_time()
            answers[name] = [search(query) for query in asked]
            seconds[name] = min(seconds[name], (time.process_time() - start) / len(asked))

    truth, costs = np.array([database.search_exhaustive(query) for query in queries]).T
    if answers["Sheliak"] != truth.tolist():
        sys.exit("the search disagrees with the exhaustive one")
    for name in contenders:
        found = np.array(answers[name]) if name == "Sheliak" else frames[answers[name]]
        theirs = ((database.features[found] - queries.astype(np.float64)) ** 2).sum(1)
        # A peer in single precision may take the other of two frames that all but tie.
        if (theirs - costs).max() > 1e-3:
            sys.exit(f"{name} found a worse frame")
        print(
            f"{name:32}{seconds[name] * 1e6:8.1f} µs {seconds[name] / seconds['Sheliak']:6.1f}×"
            f"   {(found == truth).sum():,} the same"
        )
    ours = seconds.pop("Sheliak")
    print(f"Sheliak is {min(seconds.values()) / ours:.1f}× as fast as the best of them")


if __name__ == "__main__":
    main()
