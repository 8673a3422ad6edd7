"""Advice for a log whose rolls cannot be read."""

import json

NO_RESULTS = (
    "This server log shows /roll commands but not their results. "
    "Use the log of a player who stands near the race instead."
)


def add_template(template: str, settings_path: str) -> str:
    return (
        "A line looks like a roll, but its wording is not known. If that is how your server "
        f"shows a roll, put this in {settings_path}: "
        f"roll_wordings = [{json.dumps(template, ensure_ascii=False)}]"
    )
