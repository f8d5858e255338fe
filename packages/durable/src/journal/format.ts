/** The format of a run's log, which its head states. */
export const JOURNAL_VERSION = 3;

export function checkVersion(what: string, version: unknown, newest: number): void {
  if (typeof version !== "number" || version <= newest) return;
  throw new Error(`${what} has format ${version}, and this @thenajs/durable reads up to ${newest}. Upgrade it.`);
}
