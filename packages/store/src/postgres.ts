export type { PostgresClient } from "./postgres/client.js";
export type { PostgresPool } from "./postgres/connection.js";
export { schemaSql } from "./postgres/schema.js";
export { type PostgresOptions, postgres } from "./postgres/store.js";
