"""A colour for each racer, which a picture and a page agree on."""

from adjudicator.posts.view import RaceView

_PALETTE = "#5aa9ff #ff8a5c #5fd39a #c792ff #ffd166 #ff7ab6 #4dd6e0 #b5d95a #a9a4ff #e0b089".split()


def colours_of(view: RaceView) -> dict[str, str]:
    """By name rather than place, so that they hold for the whole race."""
    racers = sorted(lane.racer for lane in view.lanes)
    return {racer: _PALETTE[index % len(_PALETTE)] for index, racer in enumerate(racers)}
