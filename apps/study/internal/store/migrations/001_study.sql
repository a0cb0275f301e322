-- +goose Up
CREATE TABLE study_choices (
    tenant TEXT NOT NULL,
    owner  TEXT NOT NULL,
    course TEXT NOT NULL,
    -- When the newest course had been imported, in microseconds. A later import overrides the choice.
    newest BIGINT NOT NULL,
    PRIMARY KEY (tenant, owner)
);

CREATE TABLE study_plans (
    tenant TEXT NOT NULL,
    owner  TEXT NOT NULL,
    id     TEXT NOT NULL,
    plan   TEXT NOT NULL,
    -- The owner's plan with the highest is the current one.
    seq    BIGINT NOT NULL,
    PRIMARY KEY (tenant, owner, id)
);

CREATE TABLE study_cards (
    tenant   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    exercise TEXT NOT NULL,
    card     TEXT NOT NULL,
    -- YYYY-MM-DD, or empty for a mock exam's question before its first attempt.
    due      TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    PRIMARY KEY (tenant, owner, exercise)
);
CREATE INDEX study_cards_due ON study_cards (tenant, owner, due);

CREATE TABLE study_attempts (
    tenant   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    exercise TEXT NOT NULL,
    topic    TEXT NOT NULL,
    answer   TEXT NOT NULL,
    verdict  TEXT NOT NULL,
    day      TEXT NOT NULL,
    PRIMARY KEY (tenant, owner, seq)
);
