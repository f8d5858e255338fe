import { applied, type Change, type Head, type Log, type Store } from "./store.js";

/** A change without its versions, which `update` supplies. */
export type Edit = Omit<Change, "expect" | "version">;

const MAX_PAUSE_MS = 50;

/**
 * Reads a log, writes what `edit` makes of it, and starts again if another writer came between. `edit` returns
 * `undefined` to write nothing. Resolves to the head that the log then has. After a rejection, the write may have landed.
 *
 * @example
 * await update(store, "visits", (log) => ({ head: String(Number(log?.head ?? 0) + 1) }));
 */
export async function update(
  store: Store,
  key: string,
  edit: (log: Log | undefined) => Edit | undefined | Promise<Edit | undefined>,
  options: { /** The first line that `edit` needs. `Infinity` reads the head alone. */ from?: number } = {},
): Promise<Head | undefined> {
  for (let losses = 0; ; losses++) {
    const log = await store.read(key, options.from);
    const edited = await edit(log);
    if (!edited) return log;
    const change = { ...edited, expect: log?.version, version: crypto.randomUUID() };
    if (await writeSurely(store, key, change)) return applied(key, log, change);
    // Rivals that try again in step would keep colliding.
    if (losses) await new Promise((wake) => setTimeout(wake, Math.random() * Math.min(2 ** losses, MAX_PAUSE_MS)));
  }
}

/**
 * Repeats a write that failed, which is safe. If the repeat gives false, the first try may have landed before a rival's
 * write, so the outcome is unknown.
 */
async function writeSurely(store: Store, key: string, change: Change): Promise<boolean> {
  try {
    return await store.write(key, change);
  } catch (error) {
    if (await store.write(key, change).catch(() => false)) return true;
    throw error;
  }
}
