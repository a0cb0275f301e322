-- +goose Up
CREATE TABLE todo_items (
    tenant TEXT NOT NULL,
    owner  TEXT NOT NULL,
    text   TEXT NOT NULL,
    PRIMARY KEY (tenant, owner, text)
);
