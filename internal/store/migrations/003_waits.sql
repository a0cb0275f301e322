-- +goose Up

-- A run waits for a draft, a signal or nothing but time. It is woken once "due" has come,
-- and whatever it waits for brings that forward.
ALTER TABLE kaopu_waits RENAME COLUMN draft TO awaits;
ALTER TABLE kaopu_waits ADD COLUMN due BIGINT NOT NULL DEFAULT 0;
CREATE INDEX kaopu_waits_by_due ON kaopu_waits (due);

-- Signals and answers to questions. An answer names its thread, and is erased with it.
CREATE TABLE kaopu_signals (
    tenant  TEXT NOT NULL,
    name    TEXT NOT NULL,
    thread  TEXT NOT NULL,
    payload TEXT NOT NULL,
    sent    BIGINT NOT NULL,
    PRIMARY KEY (tenant, name)
);
CREATE INDEX kaopu_signals_by_thread ON kaopu_signals (thread);

-- The code that a run needs, and the code that each working process has.
ALTER TABLE kaopu_runs ADD COLUMN version TEXT NOT NULL DEFAULT '';
CREATE TABLE kaopu_deployed (holder TEXT PRIMARY KEY, code TEXT NOT NULL, expires BIGINT NOT NULL);
INSERT INTO kaopu_upgrades SELECT 'versions' WHERE EXISTS (SELECT 1 FROM kaopu_runs WHERE active = 1 OR status = 'waiting');

-- The time up to which each schedule has fired.
CREATE TABLE kaopu_schedules (name TEXT PRIMARY KEY, fired BIGINT NOT NULL);

ALTER TABLE kaopu_drafts ADD COLUMN approver TEXT NOT NULL DEFAULT ''; -- the role that decides, if not the owner
ALTER TABLE kaopu_drafts ADD COLUMN rule TEXT NOT NULL DEFAULT '';     -- the rule that decides, if no person does
ALTER TABLE kaopu_drafts ADD COLUMN decider TEXT NOT NULL DEFAULT '';  -- the approver who decided
ALTER TABLE kaopu_drafts ADD COLUMN retry BIGINT NOT NULL DEFAULT 0;   -- when an outside write is tried again
ALTER TABLE kaopu_drafts ADD COLUMN unsent BIGINT NOT NULL DEFAULT 0;  -- 1 while it is known not to have happened
CREATE INDEX kaopu_drafts_by_approver ON kaopu_drafts (tenant, approver, state, id) WHERE approver <> '';
