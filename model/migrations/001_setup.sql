-- +goose Up

-- The model of the whole installation, in at most one row. It has no tenant, so no export holds it.
CREATE TABLE kaopu_model (
    id      BIGINT PRIMARY KEY,
    version TEXT NOT NULL,
    choice  TEXT NOT NULL,
    secret  TEXT NOT NULL
);

-- What models have used in each quarter of an hour. The empty tenant holds the installation's total.
CREATE TABLE kaopu_model_usage (
    tenant TEXT NOT NULL,
    began  BIGINT NOT NULL, -- Unix milliseconds
    tokens BIGINT NOT NULL,
    cost   BIGINT NOT NULL,
    PRIMARY KEY (tenant, began)
);
