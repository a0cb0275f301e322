-- +goose Up
-- A person's reports and saved cases. The summary is what a list shows of the body.
CREATE TABLE eval_items (
    tenant  TEXT NOT NULL,
    owner   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    id      TEXT NOT NULL,
    at      BIGINT NOT NULL, -- Unix microseconds
    summary TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (tenant, owner, kind, id)
);
