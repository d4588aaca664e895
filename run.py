"""Run Sheliak from this checkout, making its environment on first use.

python run.py [ARGS]       runs `sheliak ARGS`
python run.py test [ARGS]  runs the tests, passing ARGS to pytest
python run.py lint         runs ruff, mypy and import-linter
python run.py bench [NAME] runs a benchmark
python run.py docs [serve] builds the docs into site/, or serves them on this machine
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LINTERS = (
    ("-m", "ruff", "check", "."),
    ("-m", "ruff", "format", "--check", "."),
    ("-m", "mypy"),
    ("-c", "from importlinter.cli import lint_imports_command as run; run()"),
)


def say(text: str) -> None:
    # Standard output belongs to the command: `--json` prints nothing else there.
    print(text, file=sys.stderr, flush=True)


def prepare(extra: str) -> None:
    """Install the project with an extra, unless this very project file was installed with it."""
    project = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    fingerprint = hashlib.sha256(project).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'default'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    created = ENVIRONMENT / "created"
    if not (PYTHON.exists() and created.exists()):
        say(f"Making an environment in {ENVIRONMENT}. This happens once.")
        try:
            venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError, SystemExit) as error:
            sys.exit(
                f"Could not make the environment: {error}\n"
                "On Debian and Ubuntu, install the package python3-venv."
            )
        created.touch()
    say("Installing Sheliak's libraries...")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    result = subprocess.run(
        [*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, capture_output=True
    )
    if result.returncode:
        say((result.stdout + result.stderr).decode(errors="replace"))
        sys.exit("The installation failed; pip's reasons are above. Run this again to retry.")
    stamp.write_text(fingerprint)
    (ENVIRONMENT / "installed-default").write_text(fingerprint)


def become(*arguments: str) -> int:
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    task, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    # In a game's folder, or given one, `test` is the command that tests a game.
    tests_a_game = task == "test" and Path(rest[0] if rest else ".", "feature.toml").exists()
    if task not in ("test", "lint", "bench", "docs") or tests_a_game:
        prepare("")
        # -P keeps the working folder, which may hold anything, off the import path.
        return become("-P", "-m", "sheliak", *arguments)
    prepare(task)
    os.chdir(ROOT)
    if task == "test":
        return become("-m", "pytest", *rest)
    if task == "docs":
        if rest[:1] == ["serve"]:
            return become("-m", "mkdocs", *rest)
        if not (status := subprocess.call([PYTHON, "-m", "mkdocs", "build", "--strict", *rest])):
            say(f"Open {ROOT / 'site' / 'index.html'}")
        return status
    if task == "bench":
        name, *options = rest if rest and not rest[0].startswith("-") else ["elimination", *rest]
        if not (script := Path("benchmarks", f"{name}.py")).exists():
            sys.exit(f"There is no benchmark {name!r}: see the folder benchmarks.")
        return become(str(script), *options)
    return max(subprocess.call([PYTHON, *linter]) != 0 for linter in LINTERS)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - the check is for those who have an older one
        sys.exit(f"Sheliak needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    try:
        sys.exit(int(main(sys.argv[1:])))
    except KeyboardInterrupt:
        sys.exit(130)
