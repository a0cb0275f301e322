-- +goose Up
-- starter is the run whose code started this one, if any did.
ALTER TABLE kaopu_runs ADD COLUMN starter TEXT;
CREATE INDEX kaopu_runs_by_starter ON kaopu_runs (starter) WHERE starter IS NOT NULL;
