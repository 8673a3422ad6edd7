"""What owners say when they spend a rat's point."""

from adjudicator.games.rat.careers import Allocate
from adjudicator.games.rat.rulebook import ATTRIBUTES
from parsers.commands import CallWords, Vocabulary

_HINTS = {
    "zoomies": ("zoom/zooms/zoomy/zoomier/zoomin", "speed/speedier", "faster"),
    "gumption": ("gump/gumpshun/gumshun", "dex/dexterity", "nimble/nimbler"),
    "rotundity": ("rotund/rotundness", "rounder", "fat/fatter/fatten/fattens"),
    "guts": ("gut/gutz/gutsy/gutsier", "stamina"),
}
SPEECH = Vocabulary(
    calls=tuple(
        CallWords(Allocate(attribute), names=(attribute,), hints=_HINTS[attribute], is_asked=True)
        for attribute in ATTRIBUTES
    ),
    verbs=(
        "put spend add allocate assign give invest place dump throw chuck toss drop sink pop slap "
        "raise boost bump increase improve upgrade level train buff max mark circle tick award "
        "write settle"
    ).split(),
    things=("point/pt/stat/rat/girl/boy/winnings/prize",),
    ways=("in/into/on/onto/to/toward/towards/for/with",),
    stems=("zo", "gum", "rotu", "gut", "nimbl"),
)
