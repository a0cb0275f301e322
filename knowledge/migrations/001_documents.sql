-- +goose Up
CREATE TABLE knowledge_collections (
    tenant   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    title    TEXT NOT NULL,
    imported BIGINT NOT NULL, -- Unix microseconds
    revision TEXT NOT NULL,   -- new with each change to its documents
    embedded TEXT NOT NULL,   -- the revision and model whose vectors are complete
    PRIMARY KEY (tenant, kind, name)
);

CREATE TABLE knowledge_documents (
    tenant   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    id       TEXT NOT NULL,
    origin   TEXT NOT NULL,
    source   TEXT NOT NULL,
    position BIGINT NOT NULL,
    hash     TEXT NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (tenant, kind, name, id)
);

CREATE TABLE knowledge_vectors (
    tenant   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    document TEXT NOT NULL,
    passage  TEXT NOT NULL,
    model    TEXT NOT NULL,
    vector   BYTEA NOT NULL, -- one signed byte for each dimension
    PRIMARY KEY (tenant, kind, name, document, passage, model)
);
