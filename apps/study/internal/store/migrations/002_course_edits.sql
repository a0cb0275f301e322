-- +goose Up
-- A course's new title and the corrections to its table of contents, for everyone who shares it.
CREATE TABLE study_course_edits (
    tenant      TEXT NOT NULL,
    course      TEXT NOT NULL,
    title       TEXT NOT NULL, -- empty unless it was renamed
    corrections TEXT NOT NULL,
    PRIMARY KEY (tenant, course)
);
