"""What drivers say when they choose a speed."""

from parsers.commands import CallWords, Vocabulary
from parsers.declarations import Call

SPEECH = Vocabulary(
    calls=(
        CallWords(
            Call(word="slow"),
            names=("slow/slowly", "slow speed/pace/crawl", "slow and steady/easy"),
        ),
        CallWords(Call(word="medium"), names=("medium/med", "medium/med/moderate speed/pace")),
        CallWords(
            Call(word="fast"),
            phrases=("floor it",),
            names=("fast", "fast speed/pace", "full/top/max speed", "full throttle", "flat out"),
        ),
    ),
    verbs=(
        "drive keep hold stay run hit enter come ease guide steer throw send bring corner roll "
        "settle drop play feed creep coast"
    ).split(),
    things=(
        "corner/curve/turn/bend/hairpin/chicane/dogleg/sweeper/straight",
        "car/coupe/speed/pace/things",
    ),
    ways=("at/to/with/for/into/through/round/around",),
    stems=("slow", "med", "moderate", "fast", "speed", "throttle", "flat", "floor"),
)
