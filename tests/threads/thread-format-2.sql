-- A league that the release of format 2 made, in the middle of a race in a Discourse topic.
PRAGMA application_id = 0;
PRAGMA user_version = 0;
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'league','version_1','2027-01-04 15:45:37.144392+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'league','version_2','2027-01-04 15:45:37.145301+00:00');
CREATE TABLE "accounts" (
   "entry" INTEGER,
   "site" TEXT,
   "id" TEXT,
   "name" TEXT,
   "player" TEXT
);
INSERT INTO "accounts" VALUES(1,'discourse','4289087208','Marshal','Marshal');
INSERT INTO "accounts" VALUES(2,'discourse','2456520580','Wren','Wren');
INSERT INTO "accounts" VALUES(3,'discourse','3675330685','Tam','Tam');
CREATE TABLE "adjustments" (
   "entry" INTEGER,
   "game" TEXT,
   "season" TEXT,
   "racer" TEXT,
   "team" TEXT,
   "points" INTEGER,
   "reason" TEXT
);
CREATE TABLE "careers" (
   "game" TEXT,
   "number" INTEGER,
   "entry" INTEGER REFERENCES "rulings"("id"),
   "racer" TEXT,
   "at" TEXT,
   "race" INTEGER REFERENCES "races"("number"),
   "kind" TEXT,
   "deed" TEXT,
   "struck_by" INTEGER,
   PRIMARY KEY ("game", "number")
);
CREATE TABLE "homes" (
   "entry" INTEGER,
   "name" TEXT,
   "world" TEXT
);
CREATE TABLE "links" (
   "entry" INTEGER,
   "name" TEXT,
   "player" TEXT
);
CREATE TABLE "logs" (
   "id" INTEGER PRIMARY KEY,
   "name" TEXT,
   "format" TEXT,
   "channel" TEXT,
   "series" TEXT,
   "first_digest" INTEGER,
   "offset" INTEGER,
   "lines" INTEGER,
   "last_digest" INTEGER,
   "seal" INTEGER,
   "clock" TEXT,
   "written_at" REAL,
   "torn_digest" INTEGER,
   "torn_counted" INTEGER,
   "memory" TEXT
);
INSERT INTO "logs" VALUES(1,'/races/9.json','discourse','thread 1','threads',0,0,11,0,0,'2026-03-07T20:00:00',1772913600.0,0,0,'{}');
CREATE TABLE "messages" (
   "destination" TEXT,
   "key" TEXT,
   "message_id" TEXT,
   "digest" TEXT,
   "created" REAL,
   PRIMARY KEY ("destination", "key")
);
CREATE TABLE "owed_races" (
   "service" TEXT,
   "race" INTEGER REFERENCES "races"("number"),
   PRIMARY KEY ("service", "race")
);
CREATE TABLE "pauses" (
   "destination" TEXT PRIMARY KEY,
   "until" REAL
);
CREATE TABLE "posts" (
   "log" INTEGER REFERENCES "logs"("id"),
   "id" INTEGER,
   "line" INTEGER,
   "at" TEXT,
   "who" TEXT,
   "race" INTEGER REFERENCES "races"("number"),
   "link" TEXT,
   "digest" INTEGER,
   "change" TEXT,
   "said" TEXT,
   PRIMARY KEY ("log", "id")
);
INSERT INTO "posts" VALUES(1,1003,1,'2026-03-07T20:00:00','Marshal',1,'/t/9/1',3314879693,'','[{"type":"Speech","name":"Marshal","text":"!race snail \"Cup\"","by_account":true,"manner":"chat","world":null,"author":{"site":"discourse","id":"4289087208","account":"Marshal","nickname":"Marshal","is_bot":false},"mentions":[]}]');
INSERT INTO "posts" VALUES(1,1006,2,'2026-03-07T20:00:00','Wren',1,'/t/9/2',866580066,'','[{"type":"Speech","name":"Wren","text":"!join","by_account":true,"manner":"chat","world":null,"author":{"site":"discourse","id":"2456520580","account":"Wren","nickname":"Wren","is_bot":false},"mentions":[]}]');
INSERT INTO "posts" VALUES(1,1009,3,'2026-03-07T20:00:00','Tam',1,'/t/9/3',866580066,'','[{"type":"Speech","name":"Tam","text":"!join","by_account":true,"manner":"chat","world":null,"author":{"site":"discourse","id":"3675330685","account":"Tam","nickname":"Tam","is_bot":false},"mentions":[]}]');
INSERT INTO "posts" VALUES(1,1012,4,'2026-03-07T20:00:00','Marshal',1,'/t/9/4',610915746,'','[{"type":"Speech","name":"Marshal","text":"!start","by_account":true,"manner":"chat","world":null,"author":{"site":"discourse","id":"4289087208","account":"Marshal","nickname":"Marshal","is_bot":false},"mentions":[]}]');
INSERT INTO "posts" VALUES(1,1015,5,'2026-03-07T20:00:00','Tam',1,'/t/9/5',1075434151,'','[]');
INSERT INTO "posts" VALUES(1,1018,6,'2026-03-07T20:00:00','Wren',NULL,'/t/9/6',1046751721,'','[{"type":"Speech","name":"Wren","text":"!status","by_account":true,"manner":"chat","world":null,"author":{"site":"discourse","id":"2456520580","account":"Wren","nickname":"Wren","is_bot":false},"mentions":[]}]');
INSERT INTO "posts" VALUES(1,1024,8,'2026-03-07T20:00:00','Wren',1,'/t/9/8',13355214,'','[{"type":"Roll","name":"Wren","value":14,"dice":"d20","kind":"discobot","verified":true,"account":"","world":null,"author":{"site":"discourse","id":"2456520580","account":"Wren","nickname":"Wren","is_bot":false}}]');
INSERT INTO "posts" VALUES(1,1021,7,'2026-03-07T20:00:00','Wren',1,'/t/9/7',0,'','[]');
INSERT INTO "posts" VALUES(1,1030,10,'2026-03-07T20:00:00','Tam',1,'/t/9/10',3396941344,'','[{"type":"Roll","name":"Tam","value":9,"dice":"d20","kind":"discobot","verified":true,"account":"","world":null,"author":{"site":"discourse","id":"3675330685","account":"Tam","nickname":"Tam","is_bot":false}}]');
INSERT INTO "posts" VALUES(1,1027,9,'2026-03-07T20:00:00','Tam',1,'/t/9/9',0,'','[]');
CREATE TABLE "profiles" (
   "entry" INTEGER,
   "game" TEXT,
   "season" TEXT,
   "racer" TEXT,
   "mount" TEXT,
   "team" TEXT
);
INSERT INTO "profiles" VALUES(2,'snail','Season 1','Wren','','');
INSERT INTO "profiles" VALUES(3,'snail','Season 1','Tam','','');
CREATE TABLE "races" (
   "number" INTEGER PRIMARY KEY,
   "name" TEXT,
   "game" TEXT,
   "season" TEXT,
   "status" TEXT,
   "course" TEXT,
   "division" TEXT,
   "host" TEXT,
   "opened_at" TEXT,
   "switches" TEXT,
   "stats" TEXT,
   "dormant_teams" TEXT,
   "rules_version" INTEGER,
   "duplicate_of" INTEGER,
   "channel" TEXT,
   "log" INTEGER REFERENCES "logs"("id"),
   "series" TEXT
);
INSERT INTO "races" VALUES(1,'Cup','snail','Season 1','running','length 10, shortcut 2-5 in 2, shortcut 6-9 in 2','','Marshal','2026-03-07T20:00:00','{"dice":"first","rounds":"auto","points":[25,18,15,12,10,8,6,4,2,1],"drop_worst":0,"unpitted":"hold","shortcut_three":"critical"}','{}','[]',1,NULL,'thread 1',1,'threads');
CREATE TABLE "results" (
   "race" INTEGER REFERENCES "races"("number"),
   "position" INTEGER,
   "racer" TEXT,
   "place" INTEGER,
   "status" TEXT,
   "points" INTEGER,
   "mount" TEXT,
   "team" TEXT,
   "extras" TEXT,
   PRIMARY KEY ("race", "position")
);
INSERT INTO "results" VALUES(1,1,'Wren',NULL,'entered',0,'','',NULL);
INSERT INTO "results" VALUES(1,2,'Tam',NULL,'entered',0,'','',NULL);
CREATE TABLE "revision" (
   "number" INTEGER
);
INSERT INTO "revision" VALUES(1);
CREATE TABLE "rulings" (
   "id" INTEGER PRIMARY KEY,
   "race" INTEGER REFERENCES "races"("number"),
   "at" TEXT,
   "who" TEXT,
   "rule" TEXT,
   "message" TEXT,
   "reason" TEXT,
   "struck_by" INTEGER,
   "kind" TEXT,
   "act" TEXT,
   "via" TEXT,
   "log" INTEGER REFERENCES "logs"("id"),
   "line" INTEGER,
   "digest" INTEGER,
   "imported" INTEGER
, "link" TEXT NOT NULL DEFAULT '');
INSERT INTO "rulings" VALUES(1,1,'2026-03-07T20:00:00','Marshal','G1','Marshal opens Cup (length 10, shortcut 2-5 in 2, shortcut 6-9 in 2). Enter with !join.',NULL,NULL,'Open','{"game":"snail","name":"Cup","deadline":0,"setup":{}}','chat',1,1,0,0,'/t/9/1');
INSERT INTO "rulings" VALUES(2,1,'2026-03-07T20:00:00','Wren','G1','Wren joins.',NULL,NULL,'Join','{"racer":"Wren","mount":"","team":"","new":false}','chat',1,2,0,0,'/t/9/2');
INSERT INTO "rulings" VALUES(3,1,'2026-03-07T20:00:00','Tam','G1','Tam joins.',NULL,NULL,'Join','{"racer":"Tam","mount":"","team":"","new":false}','chat',1,3,0,0,'/t/9/3');
INSERT INTO "rulings" VALUES(4,1,'2026-03-07T20:00:00','Marshal','G1','Marshal starts Cup, with 2 racers. Round 1 opens.',NULL,NULL,'Start','{}','chat',1,4,0,0,'/t/9/4');
INSERT INTO "rulings" VALUES(5,1,'2026-03-07T20:00:00','Tam','G1','Tam is not a host. Ask a host to give that command.','not-host',NULL,'Abandon','{}','chat',1,5,0,0,'/t/9/5');
INSERT INTO "rulings" VALUES(6,NULL,'2026-03-07T20:00:00','Wren','G5','Wren asks for the status.',NULL,NULL,'Ask','{"topic":"status"}','chat',1,6,0,0,'/t/9/6');
INSERT INTO "rulings" VALUES(7,1,'2026-03-07T20:00:00','Wren','S3','Wren rolls 14: one spot, 0 + 1 = 1.',NULL,NULL,'Throw','{"racer":"Wren","value":14,"dice":"d20","kind":"discobot","verified":true,"proxy":""}','chat',1,8,0,0,'/t/9/8');
INSERT INTO "rulings" VALUES(8,1,'2026-03-07T20:00:00','Tam','S3','Tam rolls 9: no move, still on 0. Round 2 opens.',NULL,NULL,'Throw','{"racer":"Tam","value":9,"dice":"d20","kind":"discobot","verified":true,"proxy":""}','chat',1,10,0,0,'/t/9/10');
CREATE TABLE "seasons" (
   "entry" INTEGER,
   "name" TEXT,
   "races" INTEGER
);
CREATE TABLE "services" (
   "name" TEXT PRIMARY KEY,
   "posted_to" INTEGER
);
CREATE TABLE "sources" (
   "path" TEXT PRIMARY KEY,
   "channel" TEXT,
   "archives" TEXT,
   "log" INTEGER REFERENCES "logs"("id")
);
INSERT INTO "sources" VALUES('/races/9.json','thread 1','[]',1);
CREATE TABLE "threads" (
   "log" INTEGER PRIMARY KEY REFERENCES "logs"("id"),
   "platform" TEXT,
   "id" TEXT,
   "site" TEXT,
   "first_post" INTEGER,
   "last_post" INTEGER,
   "first_act" INTEGER,
   "page" INTEGER,
   "address" TEXT,
   "requests" TEXT
);
INSERT INTO "threads" VALUES(1,'discourse','9','',1003,1033,1003,0,'','{"11":{"post":{"id":1033,"line":11,"at":"2026-03-07T20:00:00","link":"/t/9/11","digest":0,"edited":false,"is_dated":true},"author":{"site":"discourse","id":"2456520580","account":"Wren","nickname":"Wren","is_bot":false},"asks":[["discobot","d20",false]]}}');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX "idx_races_game_season"
    ON "races" ("game", "season");
CREATE INDEX "idx_races_channel"
    ON "races" ("channel");
CREATE INDEX "idx_races_opened_at"
    ON "races" ("opened_at");
CREATE INDEX idx_races_name on races (name collate nocase);
CREATE INDEX "idx_rulings_race"
    ON "rulings" ("race");
CREATE INDEX "idx_rulings_log"
    ON "rulings" ("log");
CREATE INDEX idx_rulings_paperwork on rulings (who, kind) where race is null;
CREATE VIEW "finished_results" AS 
        select game, season, division, number as race, name, opened_at,
               place, racer, results.status, points, team, mount, extras
        from races join results on results.race = races.number
        where races.status = 'finished'
        order by number, position;
COMMIT;
