-- +goose Up
-- What a member put on the shopping list, beyond what the meals need. Ticking it off sets its last day.
CREATE TABLE kitchen_extras (
    tenant   TEXT NOT NULL,
    id       TEXT NOT NULL,
    food     TEXT NOT NULL,
    amount   TEXT NOT NULL,
    last_day TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);
