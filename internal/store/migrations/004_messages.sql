-- +goose Up

-- The files that came with a thread's messages. The id is a hash of the data.
CREATE TABLE kaopu_files (
    thread TEXT NOT NULL REFERENCES kaopu_threads (id) ON DELETE CASCADE,
    id     TEXT NOT NULL,
    type   TEXT NOT NULL,
    data   BYTEA NOT NULL,
    PRIMARY KEY (thread, id)
);

-- The caller's own name for a thread.
ALTER TABLE kaopu_threads ADD COLUMN own_key TEXT;
CREATE UNIQUE INDEX kaopu_threads_by_key ON kaopu_threads (tenant, owner, own_key) WHERE own_key IS NOT NULL;

-- 1 for a turn that an edit has taken out of its conversation.
ALTER TABLE kaopu_runs ADD COLUMN replaced BIGINT NOT NULL DEFAULT 0;
