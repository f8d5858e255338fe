import { checked, checkOptionNames } from "../checked.js";
import { DamagedLog } from "../damaged.js";
import { checkTimeout, DEFAULT_TIMEOUT_MS, reasonOf } from "../deadline.js";
import type { Head, Store } from "../store.js";
import { decode } from "../text.js";
import type { Result, Statement } from "./client.js";
import { isPostgres, type PostgresPool, postgresConnection } from "./connection.js";
import { inGroups } from "./groups.js";
import { DEFAULT_SCHEMA, namesIn, schemaSql } from "./schema.js";
import { appendStatements, MAX_INTEGER, toWrite, type Write, writeStatements } from "./writes.js";

export interface PostgresOptions {
  /** The schema of the store's tables. The default is "thena". */
  schema?: string | undefined;
  /** How long a call may take, the wait for a connection included. The default is 10,000. */
  timeoutMs?: number | undefined;
}

type HeadRow = Omit<Head, "listings"> & { listings: string };
type LineRow = { position: number; line: string };

/** The errors for a missing schema, table and function. */
const MISSING = ["3F000", "42P01", "42883"];
const isMissing = (error: unknown) => MISSING.includes(Object(error).code);

/** A store in Postgres. It connects on first use, and makes its tables if they are missing. */
export function postgres(target: string | PostgresPool, options: PostgresOptions = {}): Store {
  if (!isPostgres(target)) throw new TypeError('postgres() takes a "postgres://" URL, or a Pool of the pg package.');
  checkOptionNames("postgres()", options, "schema", "timeoutMs");
  const { schema = DEFAULT_SCHEMA, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  checkTimeout("postgres()", timeoutMs);
  const { logs, lines, listings, write, remove } = namesIn(schema);
  const connection = postgresConnection(target, timeoutMs);
  let making: Promise<unknown> | undefined;

  async function run<Row>(statement: Statement): Promise<Result<Row>> {
    try {
      return await connection.query(statement);
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
    // Of several processes that make the tables at once, all but one fail, and only after that one has committed.
    making ??= connection.query({ text: schemaSql(schema) }).catch((error) => error);
    const cause = await making;
    making = undefined;
    return connection.query<Row>(statement).catch((error) => {
      if (!isMissing(error)) throw error;
      const problem = `The store's tables in the schema "${schema}" are missing, and could not be made (${reasonOf(cause)}).`;
      throw new Error(`${problem} Run the SQL of schemaSql() as a role that may create them.`, { cause });
    });
  }
  const query = async <Row>(text: string, values: unknown[]) => (await run<Row>({ text, values })).rows;
  const call = async <Value>(expression: string, ...values: unknown[]) =>
    (await query<{ result: Value }>(`SELECT ${expression} AS result`, values))[0]?.result as Value;

  const statementFor = writeStatements(write);
  const appendFor = appendStatements(logs, lines);
  const groups = inGroups<Write>(async (writes) => {
    const append = appendFor(writes);
    // If that has changed nothing, the function tells a repeated write from a refused one.
    if (append && (await run(append)).rowCount) return [true];
    const [row] = (await run<{ outcomes: string }>(statementFor(writes))).rows;
    return Array.from(row?.outcomes ?? "", (letter) => letter === "t");
  });

  return checked({
    async read(key, from = 0) {
      const head = "SELECT key, version, length, head, listings";
      if (from > MAX_INTEGER) {
        const [row] = await query<HeadRow>(`${head} FROM ${logs} WHERE key = $1`, [key]);
        return row && { ...headOf(row), lines: [] };
      }
      // One statement sees one moment. A join would send the head again with every line.
      const [row, ...found] = (
        await query<HeadRow & LineRow>(
          `${head}, -1 AS position, NULL AS line FROM ${logs} WHERE key = $1
           UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, position, line FROM ${lines}
           WHERE log = (SELECT id FROM ${logs} WHERE key = $1) AND position >= $2`,
          [key, from],
        )
      ).sort((a, b) => a.position - b.position);
      if (!row) return undefined;
      for (let at = from; at < row.length; at++) {
        if (found[at - from]?.position !== at) throw new DamagedLog(`${lines}, with the key "${key}",`, at + 1);
      }
      return { ...headOf(row), lines: found.map(({ line }) => decode(line)) };
    },

    write: (key, change) => groups.write(toWrite(key, change)),

    remove: (key, expect) => call(`${remove}($1, $2)`, key, expect),

    async list(listing, { after, before, limit, reverse }) {
      const entries = listing ? listings : `(SELECT '' AS listing, key AS sort, key FROM ${logs}) every`;
      const order = reverse ? "sort DESC, key DESC" : "sort, key";
      // OFFSET 0 makes the planner look up each head by its key, whatever it believes about the sizes of the tables.
      const rows = await query<HeadRow & { sort: string }>(
        `SELECT * FROM (
           SELECT sort, key FROM ${entries}
           WHERE listing = $1 AND ($2::text IS NULL OR sort > $2) AND ($3::text IS NULL OR sort < $3)
           ORDER BY ${order} LIMIT $4
         ) page, LATERAL (SELECT version, length, head, listings FROM ${logs} WHERE key = page.key OFFSET 0) log
         ORDER BY ${order}`,
        [listing, after, before, Math.min(limit, MAX_INTEGER)],
      );
      return rows.map((row) => ({ ...headOf(row), sort: row.sort }));
    },

    now: async () => Number(await call("floor(extract(epoch FROM clock_timestamp()) * 1000)")),
    close() {
      groups.flush();
      return connection.close();
    },
  });
}

const headOf = ({ key, version, length, head, listings }: HeadRow): Head => ({
  key,
  version,
  length,
  head: decode(head),
  listings: JSON.parse(listings),
});
