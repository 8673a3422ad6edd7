"""The folder that a site is published in, which may hold a host's own files too."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.settings.whole_file import write_whole
from adjudicator.windows import delete

FRONT_PAGE, MANIFEST = "index.html", "published.txt"
MARK = "Written by adjudicator publish, which will replace it."
"""Is at the top of every file, so that one which a host has put in its place is left alone."""

_TOP = 1024
_NAME = re.compile(r"(?:static/)?[a-z0-9-]+\.(?:html|css|js|png)")
# Before there was a manifest, the front page linked to every other file.
_FIRST_STYLE = b'<link rel="stylesheet" href="static/adjudicator.css">'
_FIRST_LINKS = re.compile(rb'href="(race-\d+\.html|season-from-race-\d+\.png|static/[a-z]+\.css)"')


class SiteFolder:
    """It replaces and deletes only the files that a site has been written to."""

    def __init__(self, path: Path) -> None:
        if path.is_file():
            raise BadInput(f"{path}: a site is a folder, and this is a file.")
        self._path = path
        listed = _read(path / MANIFEST).decode(errors="replace").splitlines()
        self._unmarked = _first_files(path)
        self._listed = set(filter(_NAME.fullmatch, listed)) | self._unmarked

    @property
    def has_races(self) -> bool:
        return any(name.startswith("race-") for name in self._listed)

    def replace_with(
        self, files: Mapping[str, Callable[[], str]], progress: Callable[[float], None]
    ) -> None:
        """Raises BadInput, and changes nothing, if a host's own file is in the way."""
        for name in (FRONT_PAGE, MANIFEST, *files):
            if not self._is_free(name):
                raise BadInput(
                    f"{self._path / name}: this is some other site's file, so nothing was "
                    "published. Move it, or publish to a folder of its own."
                )
        (self._path / "static").mkdir(parents=True, exist_ok=True)
        self._list({*self._listed, *files})  # So that a run which is cut short leaves no strays.
        for name in filter(self._is_free, self._listed - files.keys()):
            delete(self._path / name)
        # The front page is last, so that it never leads to a page which is not there yet.
        for done, name in enumerate(sorted(files, key=FRONT_PAGE.__eq__)):
            progress(done / len(files))
            path, content = self._path / name, files[name]().encode()
            if _read(path) != content:  # Whatever uploads the site can then skip it.
                path.write_bytes(content)
        self._list(files)

    def _is_free(self, name: str) -> bool:
        path = self._path / name
        if path.is_symlink() or path.is_dir():
            return False
        top = _read(path, _TOP)
        if not top:
            return name in self._listed or not path.exists()
        if name in self._unmarked and (path.suffix != ".html" or _FIRST_STYLE in top):
            return True
        return MARK.encode() in top

    def _list(self, names: Iterable[str]) -> None:
        content = "".join(f"{line}\n" for line in (MARK, *sorted(names))).encode()
        if _read(self._path / MANIFEST) != content:
            write_whole(self._path / MANIFEST, content)


def sites_in(folder: Path) -> list[Path]:
    """The sites that have been published in a folder, at any depth."""
    return [index.parent for index in folder.rglob(FRONT_PAGE) if is_site(index.parent)]


def is_site(folder: Path) -> bool:
    top = _read(folder / FRONT_PAGE, _TOP)
    return MARK.encode() in top or _FIRST_STYLE in top


def _first_files(folder: Path) -> set[str]:
    if _FIRST_STYLE not in _read(folder / FRONT_PAGE, _TOP):
        return set()
    return {FRONT_PAGE, *map(bytes.decode, _FIRST_LINKS.findall(_read(folder / FRONT_PAGE)))}


def _read(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return b""
