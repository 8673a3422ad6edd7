"""A league that has been handed to another computer, where its remembered logs are not."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath

from adjudicator.sources.folders import current_log, signature_of
from parsers.logs.catalogue import all_formats


def is_elsewhere(source: str) -> bool:
    """Whether a path is another computer's. A log may come and go, but not its folder."""
    is_absolute = PureWindowsPath(source).is_absolute() or PurePosixPath(source).is_absolute()
    # Unlike Path's, this check does not raise in another user's home.
    is_here = Path(source).is_absolute() and os.path.isdir(Path(source).parent)  # noqa: PTH112
    return is_absolute and not is_here


def usual_logs() -> dict[Path, str]:
    """The logs in this computer's usual places, the latest first, each with its format's title."""
    found = {log.resolve(): kind.title for kind in all_formats() for log in kind.usual_logs()}
    return dict(sorted(found.items(), key=lambda each: -signature_of(current_log(each[0]))[1]))


def on_this_computer(remembered: Sequence[str], notify: Callable[[str], None]) -> list[str]:
    """The sources that are here, and this computer's own log in place of each that is not."""
    here = [source for source in remembered if not is_elsewhere(source)]
    for away in (source for source in remembered if source not in here):
        # A Windows path is split at either kind of slash.
        name, usual = PureWindowsPath(away).name, usual_logs()
        if any(Path(source).name == name for source in here):
            continue
        alike = [log for log in usual if log.name == name]
        has_one = any(Path(source).is_absolute() for source in here)
        if own := next(iter(alike or (() if has_one else usual)), None):
            here.append(str(own))
            notify(f"{away} is not on this computer, so its own log is used: {usual[own]}, {own}")
        else:
            notify(f"{away} is not on this computer, so it is not followed.")
    return here
