-- +goose Up

ALTER TABLE kaopu_drafts ADD COLUMN goes_on BIGINT NOT NULL DEFAULT 0; -- 1 if its outcome starts a turn
ALTER TABLE kaopu_drafts ADD COLUMN doubted BIGINT NOT NULL DEFAULT 0; -- 1 once a try at an outside write may have arrived
UPDATE kaopu_drafts SET doubted = 1 WHERE state IN ('committing', 'unknown');
CREATE INDEX kaopu_drafts_by_expiry ON kaopu_drafts (expires) WHERE state = 'pending' AND goes_on = 1;
