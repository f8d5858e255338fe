export interface Result<Row = unknown> {
  rows: Row[];
  rowCount: number | null;
}

export interface PostgresClient {
  /** The server process that the client was told it has. */
  readonly processID?: number | null;
  query(statement: {
    text: string;
    values?: unknown[];
    name?: string;
  }): Promise<{ rows: unknown[]; rowCount: number | null }>;
  release(destroy?: boolean): void;
  on(event: "error", listener: () => void): unknown;
  off(event: "error", listener: () => void): unknown;
}

export interface Statement {
  text: string;
  values?: unknown[];
  /** The statement is prepared under this name where that is safe. The name must stand for this text in every process. */
  name?: string;
  /** The statement is a shortcut that pays only if its plan is kept. Where it cannot be prepared, it does nothing. */
  isShortcut?: true;
}

/**
 * If the database's default isolation is above READ COMMITTED, a write that meets a rival is rolled back with this error.
 * The next try sees the rival's version, and gives false.
 */
const SERIALIZATION_FAILURE = "40001";
const MAX_TRIES = 20;

/** A prepared statement is missing or is there already, as after `DISCARD ALL`. Nothing has run. */
const NOT_OUR_SESSION = ["26000", "42P05"];

const keepsSession = new WeakMap<PostgresClient, boolean>();

/** A pooler such as PgBouncer makes up the process id that it gives a client, and may change the session at any time. */
async function isDirect(client: PostgresClient): Promise<boolean> {
  if (!client.processID) return false;
  const [row] = (await client.query({ text: "SELECT pg_backend_pid() AS pid" })).rows;
  return Number(Object(row).pid) === client.processID;
}

/**
 * Postgres keeps a plan that scans a tiny table until the table is next analysed, however much it grows meanwhile. So a
 * session plans afresh whenever its shortcuts have taken this long in all.
 */
const REPLAN_MS = 1000;
const msOnPlan = new WeakMap<PostgresClient, number>();

async function takeShortcut(client: PostgresClient, query: Parameters<PostgresClient["query"]>[0]): Promise<Result> {
  let spentMs = msOnPlan.get(client) ?? 0;
  if (spentMs >= REPLAN_MS) {
    await client.query({ text: "DISCARD PLANS" });
    spentMs = 0;
  }
  const began = performance.now();
  const result = await client.query(query);
  msOnPlan.set(client, spentMs + performance.now() - began);
  return result;
}

export async function execute(client: PostgresClient, statement: Statement): Promise<Result> {
  const { text, values = [], name, isShortcut } = statement;
  if (name && !keepsSession.has(client)) keepsSession.set(client, await isDirect(client));
  for (let tries = 1; ; tries++) {
    const isPrepared = name && keepsSession.get(client);
    if (isShortcut && !isPrepared) return { rows: [], rowCount: 0 };
    try {
      const query = isPrepared ? { text, values, name } : { text, values };
      return await (isShortcut ? takeShortcut(client, query) : client.query(query));
    } catch (error) {
      const { code } = Object(error);
      if (isPrepared && NOT_OUR_SESSION.includes(code)) keepsSession.set(client, false);
      else if (code !== SERIALIZATION_FAILURE || tries >= MAX_TRIES) throw error;
    }
  }
}
