-- +goose Up
CREATE TABLE notes (tenant TEXT NOT NULL, body TEXT NOT NULL);
