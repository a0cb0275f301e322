-- +goose Up
-- What a household has chosen, such as the units of its shopping list.
CREATE TABLE kitchen_settings (
    tenant TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (tenant, name)
);

-- A meal's need for a food that a member took off the shopping list. It comes back if the amount changes.
CREATE TABLE kitchen_unlisted (
    tenant TEXT NOT NULL,
    meal   TEXT NOT NULL,
    food   TEXT NOT NULL,
    amount TEXT NOT NULL,
    PRIMARY KEY (tenant, meal, food)
);
