import { randomUUID } from "node:crypto";
import {
  type FileHandle,
  link,
  mkdir,
  open,
  readdir,
  readFile,
  rename,
  rm,
  rmdir,
  stat,
  utimes,
} from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { is } from "@thenajs/core";
import type { Lease, Shelf, Store } from "./store.js";

export const isPath = is.either(
  is.text,
  is.rule("a file URL", (url) => url instanceof URL && url.protocol === "file:"),
);
export const toPath = (path: string | URL) => (path instanceof URL ? fileURLToPath(path) : resolve(path));

// A journal holds prompts and results unmasked.
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = 0o600;

/** `<runId>.jsonl` is a journal. Its lock is the folder `locks/<runId>.lock`, which holds the folder of its holder. */
export function fileStore(dir: string): Store {
  const journalOf = (runId: string) => join(dir, `${runId}.jsonl`);
  const lockOf = (runId: string) => join(dir, "locks", `${runId}.lock`);

  return {
    locate: journalOf,
    runIds: () => namesIn(dir, ".jsonl"),
    read: async (runId) => (await readFile(journalOf(runId), "utf8").catch(ignore("ENOENT"))) ?? "",

    async holder(runId) {
      const [token] = await namesIn(lockOf(runId), "");
      const stats = token && (await stat(join(lockOf(runId), token)).catch(ignore("ENOENT")));
      return stats ? { token, silentMs: Date.now() - stats.mtimeMs } : undefined;
    },

    async take(runId, token, stale) {
      if (stale) await vacate(join(lockOf(runId), stale));
      const claim = join(dir, "locks", token);
      await mkdir(join(claim, token), PRIVATE_FOLDER);
      try {
        // A rename never replaces a folder that holds something, so one claim wins.
        await rename(claim, lockOf(runId));
        return fileLease(journalOf(runId), join(lockOf(runId), token));
      } catch (error) {
        await rm(claim, { recursive: true });
        return ignore("ENOTEMPTY", "EEXIST", "EPERM")(error);
      }
    },

    questions: fileShelf(join(dir, "questions")),
    answers: fileShelf(join(dir, "answers")),
    async close() {},
  };
}

/**
 * Fencing rests on `own`, the holder's folder, which whoever takes the lock removes first. The journal is replaced
 * only by a rename out of that folder, and each holder appends to a file of its own making, so the late write of a
 * former holder lands in a file that is no longer the journal.
 */
function fileLease(journal: string, own: string): Lease {
  const draft = join(own, "journal");
  let file: FileHandle | undefined;
  let size = 0;

  const whileHeld = async (act: () => Promise<unknown>) => (await act().then(() => true, ignore("ENOENT"))) ?? false;
  const renew = () => whileHeld(() => utimes(own, new Date(), new Date()));

  async function write(text: string): Promise<void> {
    try {
      await file?.appendFile(text);
      await file?.datasync();
      size += Buffer.byteLength(text);
    } catch (error) {
      // A full disk takes a part of the text.
      await file?.truncate(size).catch(() => {});
      throw error;
    }
  }

  return {
    replace: (text) =>
      whileHeld(async () => {
        file = await open(draft, "ax", PRIVATE_FILE);
        await write(text);
        await rename(draft, journal);
        await syncFolder(dirname(journal));
      }),
    async append(text) {
      await write(text);
      // Asked after the write: if the lock is still ours, the next holder will read it.
      return renew();
    },
    async remove() {
      await rename(journal, draft).catch(ignore("ENOENT"));
      return renew();
    },
    renew,
    async release() {
      await file?.close();
      await vacate(own);
    },
  };
}

async function vacate(own: string): Promise<void> {
  await rm(own, { recursive: true, force: true, maxRetries: 3 });
  await rmdir(dirname(own)).catch(ignore("ENOENT", "ENOTEMPTY", "EEXIST"));
}

function fileShelf(dir: string): Shelf {
  const fileOf = (id: string) => join(dir, `${id}.json`);
  return {
    async add(id, text) {
      await mkdir(dir, PRIVATE_FOLDER);
      const draft = join(dir, `${randomUUID()}.draft`);
      const file = await open(draft, "wx", PRIVATE_FILE);
      try {
        await file.writeFile(text);
        await file.datasync();
        // Unlike a rename, a link never replaces a file.
        await link(draft, fileOf(id));
        await syncFolder(dir);
        return true;
      } catch (error) {
        return ignore("EEXIST")(error) ?? false;
      } finally {
        await file.close();
        await rm(draft);
      }
    },
    get: (id) => readFile(fileOf(id), "utf8").catch(ignore("ENOENT")),
    ids: () => namesIn(dir, ".json"),
    delete: (id) => rm(fileOf(id), { force: true }),
  };
}

/** Makes a new name outlast a power cut. Windows cannot sync a folder. */
async function syncFolder(dir: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(dir);
  await folder.sync().finally(() => folder.close());
}

async function namesIn(dir: string, ending: string): Promise<string[]> {
  const names = (await readdir(dir).catch(ignore("ENOENT"))) ?? [];
  return names.filter((name) => name.endsWith(ending)).map((name) => name.slice(0, name.length - ending.length));
}

const ignore =
  (...codes: string[]) =>
  (error: unknown): undefined => {
    if (!codes.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  };
