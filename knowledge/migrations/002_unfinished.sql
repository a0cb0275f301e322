-- +goose Up
-- 1 from the first batch that an import writes until its last.
ALTER TABLE knowledge_collections ADD COLUMN unfinished BIGINT NOT NULL DEFAULT 0;
UPDATE knowledge_collections SET unfinished = 1 WHERE imported = 0;
