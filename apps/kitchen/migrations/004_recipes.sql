-- +goose Up
-- What the household has said of a recipe, which may be a starter. It overrides what the recipe's file says.
CREATE TABLE kitchen_marks (
    tenant    TEXT NOT NULL,
    id        TEXT NOT NULL,
    favourite BIGINT NOT NULL,
    never     BIGINT NOT NULL,
    PRIMARY KEY (tenant, id)
);

-- A recipe's picture, in base64.
CREATE TABLE kitchen_pictures (
    tenant TEXT NOT NULL,
    recipe TEXT NOT NULL,
    data   TEXT NOT NULL,
    PRIMARY KEY (tenant, recipe)
);
