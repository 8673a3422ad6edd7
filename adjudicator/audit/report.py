"""An audit's findings, as text or JSON."""

from collections import defaultdict

from msgspec.structs import replace

from adjudicator.audit.replay import Audit
from adjudicator.games.career import Deed
from adjudicator.games.prose import counted, listed
from adjudicator.posts import documents, layout, markup, text
from adjudicator.posts.advice import add_template
from adjudicator.referee.acts import Throw
from adjudicator.referee.race import Race
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.standings import standings
from parsers import declarations as d

_CORRECTIONS = (d.Undo, d.Rolled, d.Skip, d.Disqualify, d.Finish, d.Abandon, d.Adjust, d.Alias)


def notes(audit: Audit) -> list[str]:
    """What a reader should know before trusting the rest."""
    league, found = audit.desk.league, []
    if audit.races and not league.settings.reading.hosts:
        openers = listed(list(dict.fromkeys(race.host for race in audit.races)))
        found.append(
            f"No host was named, so whoever opened a race is taken as its host: {openers}."
        )
    found += [ruling.message for ruling in league.new_rulings if ruling.is_repeat]
    if not audit.races:
        found.append("No race was opened by a host. `adjudicator check LOG` shows what was read.")
    found += [add_template(template, "league.toml") for template in audit.templates[:1]]
    for race in audit.races:
        if assumed := list(map(race.game.wording.event, _assumptions(race))):
            found.append(f"Assumed in {race.title}, with no earlier record: {' '.join(assumed)}")
    in_careers = (
        ruling for race in audit.races if race.game.careers.is_kept for ruling in race.record
    )
    if any(isinstance(ruling.act, d.Join) and ruling.reason for ruling in in_careers):
        found.append(
            "Careers from before these logs count only with --league, or the earlier logs."
        )
    return found


def as_json(audit: Audit) -> documents.Document:
    def entry(ruling: Ruling) -> documents.Document:
        return documents.ruling(ruling, audit.desk.logs.name_of(ruling.origin.log))

    return {
        "races": [
            documents.race(race.sheet())
            | {"unverified_lines": _unverified(race), "rulings": list(map(entry, race.record))}
            for race in audit.races
        ],
        "refused": [entry(ruling) for ruling in audit.desk.league.new_rulings if ruling.reason],
        "notes": notes(audit),
    }


def as_text(audit: Audit, *, full: bool) -> list[str]:
    league, logs = audit.desk.league, audit.desk.logs
    shown = defaultdict(list)
    for ruling in league.new_rulings:
        if full or ruling.reason or _is_correction(ruling):
            file = logs.name_of(ruling.origin.log) if len(logs.logs) > 1 else None
            shown[ruling.race].append(f"  {text.ruling_line(ruling, file or '')}")

    paragraphs = [notes(audit)]
    sheets = [race.sheet() for race in audit.races]
    for race, sheet in zip(audit.races, sheets, strict=True):
        post = layout.race(sheet)
        post = replace(post, notes=[*post.notes, *_proof(race)])
        paragraphs += [[markup.plain(post)], shown[race.number]]
    if shown[None]:
        paragraphs.append(["Outside any race", *shown[None]])
    seasons = dict.fromkeys(
        (s.game, s.terms.season)
        for s in sheets
        if s.status == "finished" and s.division is not None
    )
    paragraphs += [
        [markup.plain(layout.season(standings(league, *season, sheets)))] for season in seasons
    ]
    return [line for paragraph in paragraphs if paragraph for line in (*paragraph, "")][:-1]


def _assumptions(race: Race) -> list[Deed]:
    """A career that begins with a `!join` may really have begun before these logs."""
    joins = (ruling for ruling in race.record if isinstance(ruling.act, d.Join))
    return [event for ruling in joins for event in ruling.events if isinstance(event, Deed)]


def _is_correction(ruling: Ruling) -> bool:
    by_proxy = isinstance(ruling.act, Throw) and ruling.act.proxy
    return bool(by_proxy or ruling.struck_by or isinstance(ruling.act, _CORRECTIONS))


def _throws(race: Race) -> list[tuple[Ruling, Throw]]:
    return [(r, r.act) for r in race.record if r.stands and isinstance(r.act, Throw)]


def _unverified(race: Race) -> list[int | None]:
    return [ruling.line for ruling, throw in _throws(race) if not throw.verified]


def _proof(race: Race) -> list[str]:
    rolls, unverified = len(_throws(race)), len(_unverified(race))
    if not unverified:
        return [f"{counted(rolls, 'roll')}, in the game's own wording"] if rolls else []
    share = "all" if unverified == rolls else unverified
    return [f"{counted(rolls, 'roll')}, {share} unverified: an emote could print the same wording"]
