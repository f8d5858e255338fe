import fs from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { checked, checkOptionNames } from "../checked.js";
import { applied, type Change, type Store } from "../store.js";
import { makeFolder, namesIn } from "./file-system.js";
import { IndexFile } from "./index-file.js";
import { entriesOf, type File, headOf, list, stateOf } from "./listings.js";
import { LogFile } from "./log-file.js";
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
  const [logs, drafts] = [join(root, "logs"), join(root, "drafts")];
  const folderOf = (key: string) => logs + sep + folderName(key);

  const index = new IndexFile(join(root, "index"), drafts, async () => {
    const entries: string[] = [];
    for (const name of namesIn(logs).filter((name) => /-[\da-f]{32}$/.test(name))) {
      await LogFile.use(join(logs, name), (file?: File) => file?.damage ?? entries.push(...entriesOf(file?.state)));
    }
    return entries;
  });

  /** Writes that start together all wait until the folder is synced. */
  let making: Promise<void> | undefined;
  async function create(key: string): Promise<undefined> {
    if (!fs.existsSync(logs)) making = makeFolder(logs);
    await making?.finally(() => {
      making = undefined;
    });
    await LogFile.create(folderOf(key), drafts);
  }

  /** Gives `undefined` if the file grew meanwhile, so that the write must look again. */
  async function tryWrite(key: string, change: Change, file: File | undefined): Promise<boolean | undefined> {
    const old = file?.state;
    if (old?.version === change.version) return file?.sync().then(() => true);
    if (old?.version !== change.expect) return false;
    if (!file) return create(key);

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

  async function tryRemove(expect: string | undefined, file: File | undefined): Promise<boolean | undefined> {
    if (!file || (expect !== undefined && expect !== file.state?.version)) return false;
    if (!(await file.remove())) return undefined;
    if (file.damage) return true;
    await drop(entriesOf(file.state));
    return file.state !== undefined;
  }

  /** The change has landed whether or not this works, and `list` drops the entries that are left. */
  const drop = (entries: string[]) => index.drop(entries).catch(() => {});

  async function untilDecided(key: string, attempt: (file: File | undefined) => Promise<boolean | undefined>) {
    for (;;) {
      const outcome = await LogFile.use(folderOf(key), attempt, true);
      if (outcome !== undefined) return outcome;
    }
  }

  const store = checked({
    read: (key, from = 0) =>
      LogFile.use(folderOf(key), (file?: File) => file?.state && { ...headOf(file.state), lines: file.lines(from) }),
    write: (key, change) => untilDecided(key, (file) => tryWrite(key, change, file)),
    remove: (key, expect) => untilDecided(key, (file) => tryRemove(expect, file)),
    list: async (listing, page) => (fs.existsSync(logs) ? list(index, folderOf, listing, page) : []),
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
const folderName = (key: string) => `${key.slice(0, 48).replace(/[^\w-]/g, "_")}-${sha256(key).slice(0, 32)}`;
