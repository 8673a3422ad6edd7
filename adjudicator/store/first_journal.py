"""The migration to format 3, which makes a journal out of the rulings that a league has.

The lines are gone, so each entry is the act as it was understood, and the league vouches for it.
Nothing is ruled on again until a log turns up that belongs before one of them.
"""

import json

import msgspec
from sqlite_utils import Database

from adjudicator.journal.entries import key_of_act
from adjudicator.store.rows import ACTS
from parsers.chat.wordings import is_account
from parsers.logs import catalogue
from parsers.logs.shapes import own_format

_TABLES = """
create table settings (id integer primary key, snapshot text unique);
create table entries (
    id integer primary key, log integer references logs (id), post integer, line integer, at text,
    via text, speaker text, kind text, act text, settings integer references settings (id),
    key integer, digest integer, is_imported integer, more text, position integer, same_as integer,
    moment real, time text, channel text, ruling integer, verdict text
);
create index idx_entries_log on entries (log, post, line);
create index idx_entries_moment on entries (moment, position);
create table read_posts (log integer, id integer, primary key (log, id)) without rowid;
create table claims (entry integer, place text, name text, player text, has_account integer);
create table obeyed (entry integer, name text, place text);
create table last_serial as select coalesce(max(id), 0) as number from rulings;
alter table rulings add entry integer;
alter table rulings add serial integer;
alter table races add opening integer;
alter table races add entry integer;
alter table races add has_own_season integer;
alter table posts add acted_in integer;
alter table sources add hosts text default '[]';
alter table logs add place text;
alter table logs add home text;
alter table logs add first_at text;
alter table logs add last_at text;
alter table logs add read_with integer default 0;
alter table logs add players text default '[]';
alter table logs add thread text default 'null'
"""

_FILL = """
update rulings set serial = id, entry = id * (
    not exists (select 1 from races where number = race and status = 'skipped')
    and message not like 'Skipped: %'
);
update races set has_own_season = 1, opening = coalesce(
    (select min(id) from rulings where race = number),
    (select max(id) from rulings where race = (select max(race) from rulings where race < number)),
    0
);
update races set entry = coalesce(
    (select entry from rulings where id = opening and race = number), 0
);
update posts set acted_in = id;
update logs set
    place = place_of(format), home = iif(channel = '', 'log ' || id, channel),
    first_at = (select min(at) from rulings where log = logs.id and via = 'chat' and entry),
    last_at = (select max(at) from rulings where log = logs.id and via = 'chat' and entry),
    players = (select json_group_array(distinct who) from rulings where log = logs.id);
update logs set channel = home, series = iif(series = 'threads', '', series);
create temp table runs as
    select one.log, min(other.first_post) as first, max(other.last_post) as last,
        (select log from threads where (platform, id, site) = (one.platform, one.id, one.site)
         order by first_post desc limit 1) as latest
    from threads as one join threads as other using (platform, id, site) group by one.log;
update logs set thread = (
    select json_object(
        'thread', json_object('platform', platform, 'id', threads.id, 'site', site),
        'last_post', last_post, 'unlisted', json_array(first, last), 'page', page,
        'address', address, 'requests', json(requests)
    ) from threads join runs using (log) where log = logs.id
) where id in (select latest from runs);

insert or ignore into settings (snapshot)
    select '{}' union select json_set(switches, '$.season', season) from races
    union select json_object('season', season) from adjustments;
insert into entries
select
    r.id, r.log,
    coalesce((select max(id) from posts where log = r.log and line between 1 and r.line), 0),
    r.line, r.at, r.via, speaker(r.who), r.kind,
    case when r.reason is not null then r.act
        when r.kind = 'Alias' then json_object(
            'name', json_extract(r.act, '$.other'), 'other', json_extract(r.act, '$.name'))
        when r.kind = 'Adjust' then json_set(r.act, '$.table', adjustments.game)
        when r.kind = 'Retire' and not json_extract(r.act, '$.by_host')
            then json_set(r.act, '$.racer', '')
        when r.kind = 'Join' and r.id in (select entry from careers where kind = 'RatBorn')
            then json_set(r.act, '$.mount', 'new ' || json_extract(r.act, '$.mount'),
                '$.new', json('true'))
        else r.act end,
    (select id from settings where snapshot = case
        when races.number then json_set(races.switches, '$.season', races.season)
        when adjustments.entry then json_object('season', adjustments.season) else '{}' end),
    iif(r.via = 'chat' and r.reason is null, key_of(r.who, r.kind, r.act), 0),
    iif(r.via = 'chat' and r.link != '', 1, r.digest), r.imported,
    json_patch(
        json_object('link', r.link, 'floor', r.moment),
        iif(r.reason is null, '{}', json_object(
            'dismissal', json_object('reason', r.reason, 'rule', r.rule, 'message', r.message)))
    ),
    r.id, 0, r.moment, null, coalesce(logs.channel, races.channel, 'main'), r.id,
    iif(r.reason is null, 'counted', 'refused')
from (
    select *, max(strftime('%s', at) - 0.001 * id) over (order by id) + 0.001 * id as moment
    from rulings where entry
) as r
left join races on races.number = r.race
left join logs on logs.id = r.log
left join adjustments on adjustments.entry = r.id;
update or replace posts set log = coalesce((select latest from runs where log = posts.log), log);

-- What no entry would teach the league again is kept, whatever is ruled on again.
update homes set entry = 0;
update accounts set entry = 0;
update profiles set entry = 0 where season = '';
insert into entries
select id, null, 0, 0, at, 'terminal', speaker('The host'), 'Season', act,
    (select id from settings where snapshot = '{}'), 0, 0, 1, json_object('floor', moment), id, 0,
    moment, null, 'main', id, ''
from (select json_object('name', name) as act from seasons order by rowid desc limit 1),
    (select number + 1 as id from last_serial),
    (select max(at) as at, max(moment) + 0.001 as moment from entries)
where moment and (select json_extract(rulings.act, '$.name') from rulings where kind = 'Season'
    and reason is null order by rulings.id desc limit 1) is not json_extract(act, '$.name');
update settings set snapshot = json_set(snapshot, '$.is_partial', json('true'));
insert into claims select 0, place, who, who, max(kind != 'Throw' and is_account(who))
    from rulings join logs on logs.id = log
    where via = 'chat' and reason is null and place != '' group by place, who;
insert into obeyed select distinct 0, coalesce(accounts.name, who), coalesce(site, place)
    from rulings join logs on logs.id = log left join accounts on player = who and link != ''
    where kind = 'Open' and via = 'chat' and reason is null;

drop table runs;
drop table threads;
drop table revision;
drop index idx_rulings_paperwork;
drop index idx_rulings_log;
drop index idx_races_opened_at;
drop view finished_results;
alter table rulings drop digest;
alter table races drop series;
alter table races drop duplicate_of;
alter table races drop log;
alter table posts drop said;
alter table posts drop race;
alter table sources drop channel;
alter table logs drop last_digest;
alter table logs drop torn_digest;
alter table logs drop torn_counted;
create index idx_rulings_serial on rulings (serial);
create index idx_races_opening on races (opening);
create index idx_races_entry on races (entry);
create view finished_results as
    select game, season, division, number as race, name, opened_at,
        place, racer, results.status, points, team, mount, extras
    from races join results on results.race = races.number
    where races.status = 'finished' order by opening, number, position
"""


def add(db: Database) -> None:
    for function in (place_of, speaker, key_of, is_account):
        db.register_function(function)
    for statement in f"{_TABLES};{_FILL}".split(";"):
        db.execute(statement)


def place_of(format_name: str) -> str:
    log_format = catalogue.named(format_name, own_format(()))
    return log_format.place if log_format else ""


def speaker(name: str) -> str:
    return json.dumps({"name": name, "is_host": True})


def key_of(name: str, kind: str, act: str) -> int:
    return key_of_act(name, msgspec.json.decode(act, type=ACTS[kind]))
