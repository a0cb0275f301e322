-- +goose Up
-- An extra that a member wrote over a meal's line stands for what the meals need, and is not added to it.
ALTER TABLE kitchen_extras ADD COLUMN edited INTEGER NOT NULL DEFAULT 0;
