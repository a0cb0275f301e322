-- +goose Up

-- The index of one turn. It is derived from the journal, and goes with its thread.
CREATE TABLE kaopu_recall (
    thread TEXT NOT NULL REFERENCES kaopu_threads (id) ON DELETE CASCADE,
    pos    BIGINT NOT NULL,
    tenant TEXT NOT NULL,
    owner  TEXT NOT NULL,
    terms  TEXT NOT NULL, -- with a space before and after each; empty for a turn that is not to be found
    model  TEXT NOT NULL DEFAULT '', -- the embedder that made the vector
    vector BYTEA,
    PRIMARY KEY (thread, pos)
);
CREATE INDEX kaopu_recall_by_owner ON kaopu_recall (tenant, owner);
