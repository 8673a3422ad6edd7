from typing import Annotated, Literal

from msgspec import Meta, Struct


class Switches(Struct, frozen=True):
    unpitted: Annotated[
        Literal["hold", "disqualify"],
        Meta(
            description='S16. A snail that has made no pit stop: "hold" keeps it one spot short '
            'of the line until it stops, and "disqualify" throws it out at the line.'
        ),
    ] = "hold"
    shortcut_three: Annotated[
        Literal["critical", "harmless"],
        Meta(description='S20. Whether a 3 on a shortcut is "critical" or "harmless".'),
    ] = "critical"
