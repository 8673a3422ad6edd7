from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


def placed(entries: Iterable[tuple[Any, T]]) -> Iterator[tuple[int, T]]:
    """Places entries by rank, lowest first. Equals share a place, and the next is skipped (G7)."""
    place, last_rank = 0, None
    for index, (rank, entry) in enumerate(sorted(entries, key=lambda pair: pair[0]), 1):
        if rank != last_rank:
            place, last_rank = index, rank
        yield place, entry


def points_for(place: int | None, scale: Sequence[int]) -> int:
    return scale[place - 1] if place is not None and place <= len(scale) else 0
