"""Setting up a clone, and the file that a Windows host double-clicks."""

import os
import subprocess
import venv

import pytest

from scripts import run as runner
from tests.support import ROOT

LAUNCHER = ROOT / "scripts" / "watch.bat"
on_windows = pytest.mark.skipif(os.name != "nt", reason="It is a batch file")


@pytest.fixture
def clone(tmp_path):
    (folder := tmp_path / "Zoë's races (Ода) & co" / "scripts").mkdir(parents=True)
    return folder.parent


@pytest.fixture
def python(clone, monkeypatch):
    """That of the clone's own environment."""
    python = clone / runner.PYTHON.relative_to(runner.ROOT)
    for name, path in {"ROOT": clone, "ENVIRONMENT": clone / ".venv", "PYTHON": python}.items():
        monkeypatch.setattr(runner, name, path)
    venv.create(clone / ".venv")
    return python


def test_a_clone_still_finds_itself_after_it_is_moved(clone, python, tmp_path):
    (clone / "marker.py").write_text("print('found')")
    (packages,) = (path for path in clone.rglob("site-packages") if "lib64" not in path.parts)
    (link := packages / "_editable_impl_pbp_adjudicator.pth").write_text(str(clone), "utf-8")
    runner.link_project()
    assert link.read_bytes().isascii()
    moved = clone.rename(tmp_path / "moved") / python.relative_to(clone)
    assert subprocess.check_output([moved, "-c", "import marker"]).strip() == b"found"


def test_an_environment_that_has_lost_its_python_is_noticed(python):
    assert runner.starts()
    python.unlink()
    assert not runner.starts()


def test_the_launcher_is_in_the_form_that_windows_reads():
    """With bare line feeds it can miss a label, and it has no one encoding beyond ASCII."""
    text = LAUNCHER.read_bytes()
    assert text.isascii()
    assert text.count(b"\n") == text.count(b"\r\n")


def launch(clone, *arguments):
    """With a stand-in for run.py, which shows what it was given."""
    (clone / "scripts" / "watch.bat").write_bytes(LAUNCHER.read_bytes())
    (clone / "scripts" / "run.py").write_text("import sys; print(ascii(sys.argv[1:]))")
    return subprocess.run(
        [os.environ["COMSPEC"], "/c", ".\\watch.bat", *arguments],
        cwd=clone / "scripts",
        input=b"\r\n",
        capture_output=True,
    )


@on_windows
def test_the_launcher_watches_what_is_dragged_onto_it(clone):
    done = launch(clone, clone)
    assert (done.returncode, done.stdout.decode().strip()) == (0, ascii(["app", str(clone)]))


@on_windows
def test_the_launcher_says_where_to_get_python(clone, monkeypatch):
    monkeypatch.setenv("PATH", str(clone))
    done = launch(clone)
    assert done.returncode == 1
    assert b"python.org/downloads" in done.stdout
