"""The silly things that a rat does when it fails a check (R15)."""

from zlib import crc32

_AT_ANY = (
    "sits down to wash its whiskers",
    "sets off confidently in the wrong direction",
    "finds a crumb, and gives it its full attention",
    "chases its own tail, and loses",
    "takes a bow, far too early",
    "falls asleep standing up",
    "starts an argument with its shadow",
    "stuffs a ribbon into its cheeks for later",
    "stops to sign an autograph",
)
_AT = {
    "water": (
        "dips one toe in, and files a complaint",
        "admires its reflection",
        "paddles in a small, proud circle",
        "tries to drink its way across",
    ),
    "rocks": (
        "adopts a pebble",
        "gets wedged, and pretends that it meant to",
        "climbs the smallest rock and claims it as a kingdom",
        "hides behind a stone half its size",
    ),
    "slick": (
        "runs very fast on the spot",
        "spins like a top",
        "slides back on its belly, squeaking with joy",
        "does the splits with all four legs",
    ),
    "cheese trap": (
        "asks whether there are any crackers",
        "gazes lovingly at the cheese",
        "has just one more little nibble",
        "builds a nest in the cheese",
    ),
}


def antic(rat: str, obstacle: str, failures: int) -> str:
    """The same on every replay. It steps through the list, so a stuck rat seldom repeats."""
    antics = (*_AT[obstacle], *_AT_ANY)  # 13 is prime, so any stride visits them all.
    return antics[(crc32(rat.encode()) + 5 * failures) % len(antics)]
