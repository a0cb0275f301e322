-- +goose Up
-- Times are Unix milliseconds. Payloads are opaque to storage.

-- A row to lock, so that a tenant's commits take turns on PostgreSQL.
CREATE TABLE kaopu_tenants (tenant TEXT PRIMARY KEY);

CREATE TABLE kaopu_leases (holder TEXT PRIMARY KEY, expires BIGINT NOT NULL);

CREATE TABLE kaopu_threads (
    id         TEXT PRIMARY KEY,
    tenant     TEXT NOT NULL,
    owner      TEXT NOT NULL,
    agent      TEXT NOT NULL, -- empty unless it is a conversation
    title      TEXT NOT NULL,
    runs       BIGINT NOT NULL,
    updated    BIGINT NOT NULL,
    state      TEXT NOT NULL DEFAULT '',
    summary    TEXT NOT NULL DEFAULT '',
    summarized BIGINT NOT NULL DEFAULT 0 -- the last run that the summary covers
);
CREATE INDEX kaopu_threads_by_owner ON kaopu_threads (tenant, owner, updated);

CREATE TABLE kaopu_runs (
    thread  TEXT NOT NULL,
    pos     BIGINT NOT NULL,
    tenant  TEXT NOT NULL,
    owner   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    created BIGINT NOT NULL,
    status  TEXT NOT NULL,
    active  BIGINT NOT NULL, -- 1 while queued or running
    holder  TEXT NOT NULL,
    epoch   BIGINT NOT NULL DEFAULT 1,
    crashes BIGINT NOT NULL DEFAULT 0,
    stop    BIGINT NOT NULL DEFAULT 0,
    request TEXT, -- idempotency key
    ended   BIGINT NOT NULL DEFAULT 0,
    tokens  BIGINT NOT NULL DEFAULT 0,
    cost    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (thread, pos)
);
CREATE INDEX kaopu_runs_active ON kaopu_runs (thread, pos) WHERE active = 1;
CREATE INDEX kaopu_runs_stopping ON kaopu_runs (holder) WHERE stop = 1;
CREATE UNIQUE INDEX kaopu_runs_by_request ON kaopu_runs (tenant, owner, request) WHERE request IS NOT NULL;

-- Each row holds the events of one epoch up to number "upto".
CREATE TABLE kaopu_events (
    thread  TEXT NOT NULL,
    pos     BIGINT NOT NULL,
    epoch   BIGINT NOT NULL,
    upto    BIGINT NOT NULL,
    payload TEXT NOT NULL,
    PRIMARY KEY (thread, pos, epoch, upto)
);

CREATE TABLE kaopu_waits (
    thread TEXT NOT NULL,
    pos    BIGINT NOT NULL,
    draft  TEXT NOT NULL,
    PRIMARY KEY (thread, pos, draft)
);
CREATE INDEX kaopu_waits_by_draft ON kaopu_waits (draft);

CREATE TABLE kaopu_drafts (
    id       TEXT PRIMARY KEY,
    tenant   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    thread   TEXT NOT NULL,
    run      TEXT NOT NULL,
    action   TEXT NOT NULL,
    version  BIGINT NOT NULL,
    hash     TEXT NOT NULL,
    content  TEXT NOT NULL,
    summary  TEXT NOT NULL,
    price    BIGINT NOT NULL,
    caller   TEXT NOT NULL,
    expires  BIGINT NOT NULL,
    state    TEXT NOT NULL,
    reason   TEXT NOT NULL DEFAULT '',
    holder   TEXT NOT NULL DEFAULT '', -- who is making the outside write
    attempts BIGINT NOT NULL DEFAULT 0,
    decided  BIGINT NOT NULL DEFAULT 0,
    decision TEXT NOT NULL DEFAULT '', -- the run that recorded it
    result   TEXT NOT NULL DEFAULT '',
    request  TEXT -- idempotency key of a direct command
);
CREATE UNIQUE INDEX kaopu_drafts_by_request ON kaopu_drafts (tenant, owner, request) WHERE request IS NOT NULL;
CREATE INDEX kaopu_drafts_by_thread ON kaopu_drafts (thread, id);
CREATE INDEX kaopu_drafts_by_owner ON kaopu_drafts (tenant, owner, state, id);
CREATE INDEX kaopu_drafts_unsettled ON kaopu_drafts (id) WHERE state IN ('committing', 'unknown');

CREATE TABLE kaopu_preferences (
    tenant TEXT NOT NULL,
    id     TEXT NOT NULL,
    owner  TEXT NOT NULL,
    agent  TEXT NOT NULL,
    body   TEXT NOT NULL,
    shared BIGINT NOT NULL,
    PRIMARY KEY (tenant, id)
);
