"""Sets up a fresh clone and runs something in it. Needs only Python 3.11 or newer.

python scripts/run.py demo      (or watch, or any other adjudicator command)
python scripts/run.py test
python scripts/run.py lint
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def starts() -> bool:
    """It does not, once the Python that it was made from has been uninstalled."""
    try:
        return subprocess.run([PYTHON, "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def link_project() -> None:
    """The installer links to the project by its full path, in UTF-8. That breaks when the folder
    is moved, and older Pythons on Windows misread any letter in it that is not ASCII."""
    for link in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*pbp_adjudicator.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent.resolve()), "utf-8")


def install(extra: str) -> None:
    """Does nothing if the project has not changed since the last time."""
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), ENVIRONMENT / f"installed-{extra}"
    is_usable = any(PROGRAMS.glob("pip*")) and starts()
    if is_usable and stamp.exists() and stamp.read_bytes() == project:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    if not is_usable:
        venv.create(ENVIRONMENT, clear=not starts(), with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-e", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed. Check the internet connection, and try again.")
    link_project()
    stamp.write_bytes(project)


def main(task: str = "--help", *arguments: str) -> int:
    try:
        install(task if task in ("test", "lint") else "")
    except PermissionError as error:
        sys.exit(
            f"Setting up cannot write to {error.filename}. "
            f"Move {ROOT} to a folder of your own, such as Documents."
        )
    if task == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    if task == "lint":
        return max(subprocess.call([PROGRAMS / name, *rest], cwd=ROOT) for name, *rest in LINTERS)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the adjudicator to handle.
    return subprocess.call([PYTHON, "-m", "adjudicator", task, *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs on whichever Python is at hand
        sys.exit("This needs Python 3.11 or newer.")
    sys.exit(main(*sys.argv[1:]))
