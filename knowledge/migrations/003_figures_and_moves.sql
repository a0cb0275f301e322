-- +goose Up
CREATE TABLE knowledge_figures (
    tenant   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    document TEXT NOT NULL,
    id       TEXT NOT NULL, -- a hash of the picture
    picture  BYTEA NOT NULL,
    PRIMARY KEY (tenant, kind, name, document, id)
);
CREATE INDEX knowledge_figures_id ON knowledge_figures (tenant, id);

-- Where each passage stood that an import has changed. Only hashes are kept.
CREATE TABLE knowledge_moves (
    tenant  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    passage TEXT NOT NULL,
    source  TEXT NOT NULL,
    title   TEXT NOT NULL,
    section TEXT NOT NULL,
    PRIMARY KEY (tenant, passage)
);
