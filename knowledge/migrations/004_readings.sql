-- +goose Up
-- On a file's first document: a hash of the file, of the program that read it, and of the documents that it gave.
ALTER TABLE knowledge_documents ADD COLUMN reading TEXT NOT NULL DEFAULT '';
