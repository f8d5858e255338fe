import fs from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { checked, checkOptionNames } from "../checked.js";
import { applied, type Change, type Store } from "../store.js";
import { inBatches } from "./batches.js";
import { makeFolder, pathsIn, syncFolder } from "./file-system.js";
import { IndexFile } from "./index-file.js";
import { entriesOf, type File, headOf, list, stateOf } from "./listings.js";
import { emptyBins, type Location, LogFile } from "./log-file.js";
import { sha256 } from "./sha256.js";

export interface FilesOptions {
  /** A folder on a local disk. The default is `.thena/journals`. */
  dir?: string | URL | undefined;
}

export interface FileStore extends Store {
  /** The absolute path of `dir`. The store keeps to the folder `store-v1` in it. */
  readonly dir: string;
}

const MAX_BYTES_OF_HEADS = 65_536;

/** A store in a folder, which the processes of one machine can share. The folder is made on the first write. */
export function files(options: FilesOptions = {}): FileStore {
  checkOptionNames("files()", options, "dir");
  const dir = toPath(options.dir ?? ".thena/journals");
  const root = join(dir, "store-v1");
  const [logs, scratch] = [join(root, "logs"), join(root, "scratch")];
  const syncName: () => Promise<void> = inBatches<void, void>(() => syncFolder(logs));
  const locate = (key: string): Location => ({ path: logs + sep + fileName(key), scratch, syncName });

  const index = new IndexFile(join(root, "index"), scratch, async () => {
    const entries: string[] = [];
    for (const path of pathsIn(logs).filter((path) => /-[\da-f]{32}\.log$/.test(path))) {
      await LogFile.use(
        { path, scratch, syncName },
        (file?: File) => file?.damage ?? entries.push(...entriesOf(file?.state)),
      );
    }
    return entries;
  });

  /** Writes that start together all wait until the folders are synced. */
  let making: Promise<void> | undefined;
  async function write(key: string, change: Change): Promise<boolean> {
    const create = change.expect === undefined;
    if (create && !fs.existsSync(logs)) {
      making ??= makeFolder(scratch)
        .then(() => makeFolder(logs))
        .finally(() => {
          making = undefined;
        });
    }
    if (making) await making;
    return untilDecided({ create, isLikelyThere: !create, ...locate(key) }, (file) => tryWrite(key, change, file));
  }

  /** Gives `undefined` if the file grew meanwhile, so that the write must look again. */
  async function tryWrite(key: string, change: Change, file: File | undefined): Promise<boolean | undefined> {
    const old = file?.state;
    if (old?.version === change.version) return file?.sync().then(() => true);
    if (!file || old?.version !== change.expect) return false;

    const { keep = Infinity, append = [] } = change;
    const state = stateOf(applied(key, old && headOf(old), change), file);
    const [added, dropped] = [entriesOf(state, old), entriesOf(old, state)];
    if (added.length) {
      await Promise.all([index.add(added), old ?? file.syncName()]);
      if (file.hasGrown()) return undefined;
    }

    // Each write adds a copy of the head. A log without lines, such as a counter, would otherwise grow for ever.
    if (old && (keep < old.length || (old.length === 0 && file.size > MAX_BYTES_OF_HEADS))) {
      const kept = keep ? file.lines(0).slice(0, keep) : [];
      if (!(await file.replace(kept.concat(append), state))) return undefined;
    } else {
      if (!file.append(append, state)) return undefined;
      // If a power cut lost this write but not the dropping of its old entries, the log would be missing from a listing.
      if (change.sync !== false || dropped.length) await file.sync();
    }
    if (dropped.length) await drop(dropped);
    return true;
  }

  async function tryRemove(
    key: string,
    expect: string | undefined,
    file: File | undefined,
  ): Promise<boolean | undefined> {
    if (!file) {
      // An earlier try may have been killed halfway, and the caller takes false to mean that the log is gone for good.
      await emptyBins(scratch);
      await syncName();
      if (expect === undefined && fs.existsSync(logs)) await index.purge(key);
      return false;
    }
    if (expect !== undefined && expect !== file.state?.version) return false;
    if (!(await file.remove())) return undefined;
    if (file.damage) return true;
    await drop(entriesOf(file.state));
    return file.state !== undefined;
  }

  /** The change has landed whether or not this works, and `list` drops the entries that are left. */
  const drop = (entries: string[]) => index.drop(entries).catch(() => {});

  async function untilDecided(location: Location, attempt: (file: File | undefined) => Promise<boolean | undefined>) {
    for (;;) {
      const outcome = await LogFile.use(location, attempt);
      if (outcome !== undefined) return outcome;
    }
  }

  const store = checked({
    read: (key, from = 0) =>
      LogFile.use(locate(key), (file?: File) => file?.state && { lines: file.lines(from), ...headOf(file.state) }),
    write,
    remove: (key, expect) =>
      untilDecided({ isLikelyThere: expect !== undefined, ...locate(key) }, (file) => tryRemove(key, expect, file)),
    list: async (listing, page) => (fs.existsSync(logs) ? list(index, locate, listing, page) : []),
    now: async () => Date.now(),
    async close() {},
  });
  return { ...store, dir };
}

function toPath(dir: string | URL): string {
  if (dir instanceof URL) return resolve(fileURLToPath(dir));
  if (typeof dir !== "string" || !dir) throw new TypeError('files(): "dir" must be a path or a file URL.');
  return resolve(dir);
}

/** The start is for people. The hash keeps keys apart, even on a disk that ignores case. */
const fileName = (key: string) => `${key.slice(0, 48).replace(/[^\w-]/g, "_")}-${sha256(key).slice(0, 32)}.log`;
