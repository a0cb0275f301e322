-- +goose Up
CREATE TABLE expenses_entries (
    tenant   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    day      TEXT NOT NULL,
    category TEXT NOT NULL,
    amount   BIGINT NOT NULL, -- a kaopu.Money
    note     TEXT NOT NULL
);
CREATE INDEX expenses_by_day ON expenses_entries (tenant, owner, day);
