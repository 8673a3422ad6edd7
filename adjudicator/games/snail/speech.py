"""What snail racers say when they pit, stay out or take a shortcut."""

from parsers.commands import CallWords, Vocabulary
from parsers.declarations import Call

SPEECH = Vocabulary(
    calls=(
        CallWords(
            Call(word="pit"),
            phrases=("pit", "box", "stop for slime"),
            names=(
                *("pit/pits/pitstop", "pit stop/lane/box/entrance/stall", "box box", "box box box"),
                *("in for slime", "in for fresh/new slime"),
                *("my/our/her/his/their/the stop", "slime stop/change", "fresh/new slime"),
            ),
        ),
        CallWords(Call(word="stay"), phrases=("stay out",)),
        CallWords(
            Call(word="shortcut"),
            phrases=("shortcutting",),
            names=("shortcut", "short cut", "short/shorter/risky way/route/path/road"),
            hints=(
                *("short/shorter/shortest/shortcuts/shorty", "cut/cuts/cutting/cuttin"),
                *("risk/risks/risky/riskier", "leave/leaves/leaving the main/track/road/course"),
                "gap/narrow/path/trail/hedge/hedges/hedgerow/fork/forks/brambles",
            ),
            is_asked=True,
        ),
    ),
    verbs=(
        "steer guide turn pull head ride send drive bring lead urge nudge coax spur aim put ease "
        "swing haul drag yank wheel veer swerve peel dive duck dart dash plunge charge barrel race "
        "slip slide slither glide ooze crawl creep inch roll squeeze cut come get enter hit brave "
        "risk attempt commit disappear vanish follow move run bolt drift lurch chance"
    ).split(),
    things=("snail/steed/mount/beast/gastropod/mollusc/shell/rider/turn/luck/chances",),
    ways=("into/in/down/through/for/to/onto/on/via/with",),
    stems=("pit", "box", "stay", "stop", "slime", "shor", "cut", "risk", "leav"),
)
