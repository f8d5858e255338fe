import { DamagedLog } from "./damaged.js";
import type { Store } from "./store.js";

const PAGE = 100;
const AT_ONCE = 8;

export interface Copied {
  /** The number of logs that `to` now has as `from` has them. */
  copied: number;
  /** The keys that were left out, since `from` cannot read them. */
  damaged: string[];
  /** The keys that were left out, since `to` has another version of them. */
  conflicts: string[];
}

/** Copies every log, with its version. Stop the writers of `from` first. If it is cut short, run it again. */
export async function copyStore(from: Store, to: Store): Promise<Copied> {
  const result: Copied = { copied: 0, damaged: [], conflicts: [] };

  async function copy(key: string): Promise<void> {
    const log = await from.read(key).catch((error) => {
      if (!(error instanceof DamagedLog)) throw error;
      result.damaged.push(key);
    });
    if (!log) return;
    const { version, lines, head, listings } = log;
    if (await to.write(key, { expect: undefined, version, append: lines, head, listings })) result.copied++;
    else result.conflicts.push(key);
  }

  for (let after: string | undefined; ; ) {
    const keys = (await from.list("", { after, limit: PAGE })).map(({ key }) => key);
    if (keys.length === 0) return result;
    for (let at = 0; at < keys.length; at += AT_ONCE) await Promise.all(keys.slice(at, at + AT_ONCE).map(copy));
    after = keys.at(-1);
  }
}
