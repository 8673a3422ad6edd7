from typing import Annotated, Literal

from msgspec import Meta, Struct


class Switches(Struct, frozen=True):
    bonus: Annotated[
        Literal["attribute", "points_added"],
        Meta(
            description='R2. An attribute\'s bonus is its value ("attribute") or one less '
            '("points_added"), and never more than +4.'
        ),
    ] = "attribute"
    rolls: Annotated[
        Literal["owners", "host"],
        Meta(description='R12. Whether the "owners" roll for their rats, or the "host" for all.'),
    ] = "owners"
