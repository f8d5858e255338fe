import { reasonOf, withDeadline } from "../deadline.js";
import { execute, type PostgresClient, type Result, type Statement } from "./client.js";

/** A `Pool` of the `pg` package. The store never ends a pool that it was given. */
export interface PostgresPool {
  readonly totalCount: number;
  connect(): Promise<PostgresClient>;
}

/** A `Client` has `connect` too, but no `totalCount`. */
export const isPostgres = (value: unknown) =>
  typeof value === "string" ? /^postgres(ql)?:\/\//.test(value) : typeof Object(value).totalCount === "number";

/** A broken socket also fails the query, which reports it. Without a listener it would end the process. */
function ignore(): void {}

export function postgresConnection(target: string | PostgresPool, timeoutMs: number) {
  let opening: ReturnType<typeof openPool> | undefined;

  async function checkOut(): Promise<PostgresClient> {
    if (typeof target === "string") opening ??= openPool(target, timeoutMs);
    const pool = opening ? await opening : (target as PostgresPool);
    return pool.connect().catch((cause) => {
      // These are the SQLSTATE codes of a failed sign-in and of an unknown database.
      const message = /^(28...|3D000)$/.test(Object(cause).code)
        ? `Postgres refused the connection (${reasonOf(cause)}). Check the user, the password and the database in its URL.`
        : `Postgres cannot be reached (${reasonOf(cause)})`;
      throw new Error(message, { cause });
    });
  }

  return {
    /** Runs one statement, or several without `values`, as one transaction. */
    query<Row>(statement: Statement): Promise<Result<Row>> {
      let held: PostgresClient | undefined;
      function release(isBroken: boolean): void {
        if (!isBroken) held?.off("error", ignore);
        held?.release(isBroken);
        held = undefined;
      }
      function late(): Error {
        release(true);
        return new Error(`Postgres cannot be reached (no answer in ${timeoutMs} ms)`);
      }
      return withDeadline(timeoutMs, late, async (isLate) => {
        held = await checkOut();
        held.on("error", ignore);
        try {
          const result = isLate() ? undefined : await execute(held, statement);
          release(false);
          return result as Result<Row>;
        } catch (error) {
          // After a failover the old primary is read-only, and only a new socket finds the new one.
          release(true);
          throw error;
        }
      });
    },

    async close(): Promise<void> {
      const closing = opening;
      opening = undefined;
      await (await closing?.catch(ignore))?.end();
    },
  };
}

async function importPg() {
  // Bundlers treat an import as optional only inside `try`.
  try {
    return (await import("pg")).default;
  } catch (cause) {
    throw new Error(`A Postgres URL needs pg (${reasonOf(cause)}). Install it: npm install pg`, { cause });
  }
}

async function openPool(connectionString: string, connectionTimeoutMillis: number) {
  const { Pool } = await importPg();
  return new Pool({ connectionString, connectionTimeoutMillis, allowExitOnIdle: true }).on("error", ignore);
}
