-- +goose Up
-- Everything here is shared by a household, so no table has an owner.

-- A row appears when a part is first written: "pantry" or "recipes". Its revision changes with every write.
CREATE TABLE kitchen_revisions (
    tenant   TEXT NOT NULL,
    part     TEXT NOT NULL,
    revision TEXT NOT NULL,
    PRIMARY KEY (tenant, part)
);

CREATE TABLE kitchen_recipes (
    tenant TEXT NOT NULL,
    id     TEXT NOT NULL,
    hash   TEXT NOT NULL,
    card   TEXT NOT NULL,
    recipe TEXT NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE kitchen_pantry (
    tenant  TEXT NOT NULL,
    id      TEXT NOT NULL,
    food    TEXT NOT NULL,
    -- Exact, such as "1/3 cup". Empty if unknown.
    amount  TEXT NOT NULL,
    place   TEXT NOT NULL,
    expires TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE kitchen_meals (
    tenant TEXT NOT NULL,
    day    TEXT NOT NULL,
    meal   TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (tenant, day, meal)
);

-- Shopping lines that were ticked off and not put in the pantry.
CREATE TABLE kitchen_ticks (
    tenant   TEXT NOT NULL,
    food     TEXT NOT NULL,
    amount   TEXT NOT NULL,
    last_day TEXT NOT NULL,
    PRIMARY KEY (tenant, food)
);
