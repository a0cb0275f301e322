-- +goose Up

-- The digests by which a posted conversation is matched to a stored turn. They go with its thread.
CREATE TABLE kaopu_completions (
    run       TEXT PRIMARY KEY,
    thread    TEXT NOT NULL REFERENCES kaopu_threads (id) ON DELETE CASCADE,
    tenant    TEXT NOT NULL,
    owner     TEXT NOT NULL,
    created   BIGINT NOT NULL,
    questions TEXT NOT NULL, -- of all the user's messages up to this turn's
    exchange  TEXT NOT NULL  -- of this turn's message and its answer; empty if none was sent
);
CREATE INDEX kaopu_completions_by_questions ON kaopu_completions (tenant, owner, questions);
CREATE INDEX kaopu_completions_by_exchange ON kaopu_completions (tenant, owner, exchange);
CREATE INDEX kaopu_completions_by_thread ON kaopu_completions (thread);
