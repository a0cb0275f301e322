-- +goose Up

-- The keys under which preferences, and text derived from them, are sealed wherever else they are stored.
CREATE TABLE kaopu_seals (
    tenant     TEXT NOT NULL,
    id         TEXT NOT NULL,
    owner      TEXT NOT NULL,
    preference TEXT NOT NULL, -- empty until a draft with this text is confirmed
    body       TEXT NOT NULL,
    secret     TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
ALTER TABLE kaopu_preferences ADD COLUMN seal TEXT NOT NULL DEFAULT '';

-- A hash of the direct command that used the idempotency key.
ALTER TABLE kaopu_drafts ADD COLUMN request_hash TEXT NOT NULL DEFAULT '';

-- On SQLite, a tenant whose slow write has stepped aside. Its other writes wait.
CREATE TABLE kaopu_holds (tenant TEXT PRIMARY KEY, holder TEXT NOT NULL, expires BIGINT NOT NULL);

-- Changes to stored data that Go code has yet to make.
CREATE TABLE kaopu_upgrades (name TEXT PRIMARY KEY);
INSERT INTO kaopu_upgrades SELECT 'seal' WHERE EXISTS (SELECT 1 FROM kaopu_threads) OR EXISTS (SELECT 1 FROM kaopu_preferences);
