"""Which pages a league's site has, their addresses, and what their templates need."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from hashlib import sha256

import msgspec
from markupsafe import Markup

from adjudicator.games import prose
from adjudicator.games.career import StatCard
from adjudicator.games.game import Game
from adjudicator.league.history import Championship, Competitor, History
from adjudicator.league.league import CareerEntry, League
from adjudicator.output.web import STATIC, charts, isolated, render, style
from adjudicator.output.web.site.folder import FRONT_PAGE, MARK
from adjudicator.output.web.site.story import story_of
from adjudicator.race.handbook import CITED, rules_of
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.store.record import Record

_UNNAMED = "The Racing League"
_CONSEQUENCES = re.compile(r" It (?:now|no longer) gives ")


def _code(*names: str) -> str:
    """What stands for a name in an address: safe in any file system, and no clue to the name."""
    return sha256("\n".join(names).encode()).hexdigest()[:10]


def _script() -> str:
    """It holds the drawings, since a page that is opened from disk may not load another SVG."""
    art = msgspec.json.encode(render("art.svg")).decode()
    return f"// {MARK}\nconst ART = {art};\n{(STATIC / 'site.js').read_text('utf-8')}"


class Rules(msgspec.Struct, frozen=True):
    """The page of one version of a game's rules."""

    address: str
    sections: dict[str, dict[str, str]]
    links: dict[str, Markup]
    """By each rule's id."""


class Site:
    """A league's pages. Each template is given this as `site`."""

    def __init__(self, record: Record, league: League) -> None:
        self._record, self.league = record, league
        self.history = history = History(league, record.sheets())
        games = {each.standings.game: each.standings.game_title for each in history.championships}
        self.games = {name: games[name] for name in league.games if name in games}
        only_game = next(iter(games.values())) if len(games) == 1 else _UNNAMED
        self.name = league.settings.publishing.name.strip() or only_game
        self._rules: dict[bytes, Rules] = {}
        self._colours = {
            it: at for at, it in (*enumerate(history.teams), *enumerate(history.racers))
        }
        self.racer, self.team = cache(self._racer), cache(self._team)
        self.season_page = cache(self._season_page)
        self.round_of = {
            race.number: number
            for season in history.championships
            for number, race in enumerate(season.rounds, 1)
        }
        self.corrections: dict[int | None, list[Ruling]] = defaultdict(list)
        for ruling in league.names.shown(record.corrections()):
            self.corrections[ruling.race].append(ruling)

    def files(self) -> dict[str, Callable[[], str]]:
        """What writes each file, by its address."""
        history, page = self.history, self._page
        files: dict[str, Callable[[], str]] = {
            "static/site.css": lambda: f"/* {MARK} */\n{style('site')}",
            "static/site.js": _script,
            FRONT_PAGE: partial(page, "front"),
        }
        for name in ("seasons", "racers", "teams", "records"):
            files[f"{name}.html"] = partial(page, name)
        for season in history.championships:
            files[self.season_page(season)] = partial(page, "season", season=season)
            races = [None, *season.races, None]
            for before, race, after in zip(races, season.races, races[2:], strict=False):
                files[self.race_page(race)] = partial(self._race, race, before, after)
                rules = self.rules(race)
                files[rules.address] = partial(page, "rules", rules=rules, game=race.played)
        for racer in history.racers:
            files[self.racer_page(racer)] = partial(page, "racer", racer=racer)
        for team in history.teams:
            files[self.team_page(team)] = partial(page, "team", team=team)
        return files

    def _page(self, kind: str, **values: object) -> str:
        return render(f"site/{kind}.html", site=self, mark=MARK, prose=prose, **values)

    def _race(self, race: Sheet, before: Sheet | None, after: Sheet | None) -> str:
        racer, words = self.history.racer, partial(self.words, rules=self.rules(race))
        story = story_of(race, self._record, self.league, lambda name: racer(name).name, words)
        inks = charts.inks_near({it.racer: self._colour(it.racer, it.team) for it in race.entrants})
        drawn = {"inks": inks, "chart": charts.position_chart(story.legs, inks)}
        return self._page("race", race=race, story=story, before=before, after=after, **drawn)

    # Addresses

    def race_page(self, race: Sheet) -> str:
        return f"race-{race.number}.html"

    def _season_page(self, season: Championship) -> str:
        game, name = season.standings.game, season.standings.season
        words = "-".join(re.findall("[a-z0-9]+", f"{game} {name}".lower()))[:40]
        return f"season-{words}-{_code(game, name)}.html"

    def racer_page(self, racer: Competitor) -> str:
        return f"racer-{_code(racer.first_name.casefold())}.html"

    def team_page(self, team: Competitor) -> str:
        return f"team-{_code(team.first_name.casefold())}.html"

    def rules(self, race: Sheet) -> Rules:
        terms = race.game, race.terms.game_file, race.terms.switches
        if (key := msgspec.json.encode(terms, order="sorted")) not in self._rules:
            address = f"rules-{_code(key.decode())}.html"
            sections = {
                heading: {rule: words for rule, words in section.items() if words}
                for heading, section in rules_of(race).items()
            }
            link = Markup('<a href="{0}#{1}">{1}</a>').format
            links = {rule: link(address, rule) for each in sections.values() for rule in each}
            self._rules[key] = Rules(address, sections, links)
        return self._rules[key]

    # Names and words

    def _racer(self, name: str) -> Markup:
        racer = self.history.racer(name)
        return Markup('<a href="{}" dir="auto">{}</a>').format(self.racer_page(racer), racer.name)

    def _team(self, name: str) -> Markup:
        team = self.history.team(name)
        return Markup('<a href="{}" dir="auto">{}</a>').format(self.team_page(team), team.name)

    def _colour(self, racer: str, team: str) -> int:
        """A team's or, with no team, the racer's own."""
        bearer = self.history.team(team) if team else self.history.racer(racer)
        return self._colours.get(bearer, 0) % charts.INKS

    def ink(self, racer: str, team: str = "") -> str:
        return f"ink-{self._colour(racer, team)}"

    def words(self, sentence: str, rules: Rules | None = None) -> Markup:
        """A sentence, with the rules that it cites as links."""
        html = isolated(sentence)
        if rules and "(" in sentence:
            links = rules.links
            html = Markup(CITED.sub(lambda cited: links.get(cited[0], cited[0]), str(html)))
        return html

    def parted(self, correction: Ruling) -> tuple[str, str]:
        """What a host did and why, and then the list of all that it changed."""
        found = _CONSEQUENCES.search(correction.message)
        at = found.start() if found else len(correction.message)
        return correction.message[:at], correction.message[at:]

    # What a template cannot work out for itself

    def title_chart(self, season: Championship, most: int) -> charts.Chart | None:
        rows, totals = season.standings.tables.racers[:most], season.running_totals()
        inks = charts.inks_near({row.name: self._colour(row.name, row.team) for row in rows})
        return charts.title_chart({row.name: totals[row.name] for row in rows}, inks)

    def careers(
        self, racer: Competitor
    ) -> Iterator[tuple[list[StatCard], list[tuple[CareerEntry, str]]]]:
        """For each game, a racer's cards, and their deeds in words, the latest first."""
        for game in self.league.career_games:
            if careers := self.history.finder.careers(game, racer.first_name):
                cards = [card for it in careers for card in game.stat_cards(it.summary)]
                yield cards, self._ledger(game, (each for it in careers for each in it.history))

    def _ledger(self, game: Game, entries: Iterable[CareerEntry]) -> list[tuple[CareerEntry, str]]:
        latest_first = sorted(entries, key=lambda entry: -entry.number)
        return [(it, self.league.with_prefix(game.wording.event(it.deed))) for it in latest_first]
