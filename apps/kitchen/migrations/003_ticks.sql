-- +goose Up
-- A tick keeps what it needs to stay on the list when the plan changes: the name that was shown, the IDs of the meals
-- that it was for, parted by spaces, and whether the food is already at home.
ALTER TABLE kitchen_ticks ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE kitchen_ticks ADD COLUMN meals TEXT NOT NULL DEFAULT '';
ALTER TABLE kitchen_ticks ADD COLUMN at_home BIGINT NOT NULL DEFAULT 0;
