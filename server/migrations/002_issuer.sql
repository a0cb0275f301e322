-- +goose Up
-- The id of the session that made a credential, so that revoking a device ends its unused links.
ALTER TABLE server_credentials ADD COLUMN issuer TEXT NOT NULL DEFAULT '';
