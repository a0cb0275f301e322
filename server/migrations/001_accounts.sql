-- +goose Up
-- Times are Unix milliseconds.

CREATE TABLE server_households (
    tenant TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    studio BIGINT NOT NULL -- 1 if its owners may use Studio
);

-- A person's name, language and zone are repeated in each of their households,
-- so that nothing of them is left once they are erased from the last.
CREATE TABLE server_members (
    tenant   TEXT NOT NULL,
    owner    TEXT NOT NULL,
    role     TEXT NOT NULL,
    tier     TEXT NOT NULL,
    name     TEXT NOT NULL,
    language TEXT NOT NULL,
    zone     TEXT NOT NULL,
    joined   BIGINT NOT NULL,
    PRIMARY KEY (tenant, owner)
);
CREATE INDEX server_members_by_owner ON server_members (owner);

CREATE TABLE server_credentials (
    secret  TEXT PRIMARY KEY, -- its SHA-256, except that a capability's key is kept to be shown again
    id      TEXT NOT NULL,
    tenant  TEXT NOT NULL,
    owner   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL, -- a capability's is its pattern, and an invitation's the role that it offers
    debug   BIGINT NOT NULL,
    created BIGINT NOT NULL,
    expires BIGINT NOT NULL -- 0 for never
);
CREATE INDEX server_credentials_by_owner ON server_credentials (owner, tenant);
