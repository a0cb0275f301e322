-- +goose Up
-- A card from before this migration has no course until it is next saved. It is found by its passage.
ALTER TABLE study_cards ADD COLUMN course TEXT NOT NULL DEFAULT '';
-- 1 keeps a card out of reviews, new sets and readiness.
ALTER TABLE study_cards ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
