"""Short answers for a player who asks what to do, or how the game is played."""

from adjudicator.games.prose import listed
from adjudicator.league.league import League
from adjudicator.league.players import Who
from adjudicator.race.events import game_event
from adjudicator.race.race import Race
from adjudicator.referee import listener


def answer(topic: str, who: Who, league: League, race: Race | None) -> str:
    """`race` is the channel's latest."""
    if topic == "rules" and race:
        return f"{race.game.title}: {race.game.wording.rules(race.course, race.switches)}"
    if race and race.is_live:
        return _in_race(who, league, race)
    if who.is_host:
        openings = [f"!race {name}" for name in league.settings.games]
        return f"No race is open. Open one with {listed(openings, 'or')}."
    reminder = race and league.careers(race.game).reminder([who.name])
    waiting = f"No race is open, {who.name}. When a host opens one, say !join."
    return f"{waiting} {game_event(race.game, reminder)}" if race and reminder else waiting


def _in_race(who: Who, league: League, race: Race) -> str:
    racer, play = listener.entrant(who.name, league, race), race.play
    if who.is_host and not racer:
        if not play:
            return f"{race.title} is open. Say !start when all have joined, or !enter NAME."
        waiting = f"Waiting for {listed(list(race.owed))}" if race.owed else "Say !next"
        return f"{waiting}. You can !skip NAME, !undo, !for NAME COMMAND, !move or !finish."
    if not racer:
        joining = "Roll any die" if race.rolls_enter else "Say !join"
        advice = "Ask a host to !enter you" if play else joining
        return f"{who.name} is not in {race.title}. {advice}."
    if not play:
        return f"{racer} is in {race.title}. Wait for the host's !start, and then just roll."
    if racer in race.away:
        return f"{racer} is away. Say !back to race again."
    if due := play.due(racer):
        return f"{racer}, roll now: {race.game.wording.due(due)}."
    if race.awaits_next and race.takes_part(racer):
        return f"{racer} has nothing to roll until the host's !next."
    return game_event(race.game, play.excuse(racer))
