from typing import Annotated, Literal

from msgspec import Meta, Struct

Credits = Annotated[int, Meta(ge=0, le=1_000_000)]


class Switches(Struct, frozen=True):
    trs: Annotated[
        Literal["driver_and_car", "driver", "car"],
        Meta(
            description='P4. What is added to a turn die: the skill of the "driver", the Corner '
            'or Grip of the "car", or both ("driver_and_car").'
        ),
    ] = "driver_and_car"
    control_penalty: Annotated[
        int,
        Meta(
            ge=0,
            le=100,
            description="P5. Taken off each turn roll of a driver whose skill is below the car's "
            "control rating.",
        ),
    ] = 2
    failed_turn: Annotated[
        Literal["keeps_gain", "loses_gain"],
        Meta(
            description='P15. Whether a car that fails a turn "keeps_gain" for its speed, or '
            '"loses_gain".'
        ),
    ] = "keeps_gain"
    starting_credits: Annotated[Credits, Meta(description="P20. What a new driver is given.")] = (
        2000
    )
    prizes: Annotated[
        tuple[Credits, ...], Meta(description="P20. Credits for first place, second, and so on.")
    ] = (1000, 600, 400)
    start_money: Annotated[
        Credits, Meta(description="P20. Credits for each starter who wins no prize.")
    ] = 250
