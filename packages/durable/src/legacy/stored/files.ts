// Only a sync waits for the disk. The other calls are synchronous, as the thread pool would cost more than they do.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { messageOf } from "@thenajs/core";
import { type DocumentKind, type OldLock, type OldStore, STUB, Unreadable } from "./old-store.js";

/** Some file systems keep a folder's time no finer than this. */
const COARSEST_TIME_MS = 2000;

export function oldFiles(dir: string): OldStore {
  const journalOf = (runId: string) => join(dir, `${runId}.jsonl`);
  const lockOf = (runId: string) => join(dir, "locks", `${runId}.lock`);
  const documentOf = (kind: DocumentKind, id: string) => join(dir, kind, `${id}.json`);
  const indexes = join(dir, "shared", "indexes");
  const threadOf = (key: string) => join(dir, "shared", "documents", key);
  const liveLogOf = (runId: string) => join(dir, "shared", "logs", `${runId}.jsonl`);
  /** An empty file holds no run, and may be another program's. */
  const bytesOf = (runId: string) => statOf(journalOf(runId))?.size || undefined;
  /** The last listing. An old process renames each journal into the folder, which changes the folder's time. */
  let listed: { changedAt: number; runIds: string[] } | undefined;

  return {
    locate: journalOf,
    async runIds() {
      const changedAt = statOf(dir)?.mtimeMs;
      if (changedAt === undefined) return [];
      const isSettled = Date.now() - changedAt > COARSEST_TIME_MS;
      const names = changedAt === listed?.changedAt ? listed.runIds : namesIn(dir, ".jsonl");
      const runIds = names.filter((runId) => (bytesOf(runId) ?? STUB.length) !== STUB.length);
      listed = isSettled ? { changedAt, runIds } : undefined;
      return runIds;
    },
    peek: async (runId) => ({ bytes: bytesOf(runId), isLocked: fs.existsSync(lockOf(runId)) }),
    async readJournal(runId) {
      try {
        return read(journalOf(runId)) ?? "";
      } catch (cause) {
        const cure = "Make it readable, or forget() the run.";
        throw new Unreadable(`The journal in ${journalOf(runId)} cannot be read: ${messageOf(cause)}. ${cure}`);
      }
    },

    // A lock is a folder with one folder in it. That is named after the holder's token, and its time is the last renewal.
    async holder(runId) {
      const [token] = namesIn(lockOf(runId));
      const stats = token && statOf(join(lockOf(runId), token));
      return stats ? { token, silentMs: Date.now() - stats.mtimeMs } : undefined;
    },
    async take(runId, token, stale) {
      if (stale) removeHolder(join(lockOf(runId), stale));
      const claim = join(dir, "locks", token);
      fs.mkdirSync(join(claim, token), { recursive: true, mode: 0o700 });
      let isTaken = false;
      try {
        isTaken = await patiently(() => claimLock(claim, lockOf(runId)));
      } finally {
        if (!isTaken) fs.rmSync(claim, { recursive: true });
      }
      return isTaken ? lockIn(join(lockOf(runId), token), journalOf(runId)) : undefined;
    },

    documentIds: async (kind) => namesIn(join(dir, kind), ".json"),
    readDocument: async (kind, id) => read(documentOf(kind, id)),
    async removeDocuments(documents) {
      for (const [kind, id] of documents) remove(documentOf(kind, id));
    },
    async blockAnswer(id) {
      fs.mkdirSync(join(dir, "answers"), { recursive: true, mode: 0o700 });
      await create(documentOf("answers", id), join(dir, "answers", `${randomUUID()}.draft`), STUB);
    },

    visitOwners: (visit) => visit(namesIn(indexes)),
    readIndex: async (owner) => namesIn(join(indexes, owner)),
    async removeFromIndex(owner, entry) {
      remove(join(indexes, owner, entry));
      removeIfEmpty(join(indexes, owner));
    },
    // A thread is a folder with the file `<revision>.json`.
    async readThread(key) {
      for (let revision = revisionIn(threadOf(key)); revision; ) {
        const text = read(join(threadOf(key), `${revision}.json`));
        // The file is gone if a writer has replaced it since the folder was listed.
        const latest = text === undefined ? revisionIn(threadOf(key)) : revision;
        if (latest === revision) return { revision, text: text ?? "" };
        revision = latest;
      }
    },
    async writeThread(key, revision, text) {
      const folder = threadOf(key);
      const draft = join(folder, `${revision + 1}.${randomUUID()}.draft`);
      const isWritten = await create(join(folder, `${revision + 1}.json`), draft, text, () => {
        return revisionIn(folder) === revision;
      });
      if (isWritten) await syncFolder(folder);
      return isWritten;
    },
    async pruneThread(key) {
      const folder = threadOf(key);
      // Drafts go first. A slow writer could otherwise make a revision that has just been removed.
      for (const name of namesIn(folder, ".draft")) remove(join(folder, `${name}.draft`));
      const latest = revisionIn(folder);
      for (const name of namesIn(folder, ".json")) if (Number(name) < latest) remove(join(folder, `${name}.json`));
    },
    readLiveLog: async (runId) => read(liveLogOf(runId)) ?? "",
    removeLiveLog: async (runId) => remove(liveLogOf(runId)),
  };
}

/** A rename fails if its target is a folder that is not empty, so only one of several claims succeeds. */
function claimLock(claim: string, lock: string): boolean {
  try {
    return works(() => fs.renameSync(claim, lock), "ENOTEMPTY", "EEXIST");
  } catch (error) {
    if (!isBusy(error) || !fs.existsSync(lock)) throw error;
    // Windows also refuses an empty target, such as a crash leaves. Without it, the next claim can succeed.
    removeIfEmpty(lock);
    return false;
  }
}

/** Whoever takes over a lock removes `own` first. Each change goes through that folder, and so fails after a takeover. */
function lockIn(own: string, journal: string): OldLock {
  const draft = join(own, "journal");
  const renew = async () => works(() => fs.utimesSync(own, new Date(), new Date()), "ENOENT");
  return {
    async replaceJournal(text) {
      if (!(await writeDraft(draft, text)) || !(await move(draft, journal))) return false;
      // A power cut may undo the last step of an import, which is then taken again.
      if (text !== STUB) await syncFolder(dirname(journal));
      return true;
    },
    async removeJournal() {
      if (await move(journal, draft)) await syncFolder(dirname(journal));
      return renew();
    },
    renew,
    release: async () => removeHolder(own),
  };
}

function removeHolder(own: string): void {
  if (!removeIfEmpty(own)) fs.rmSync(own, { recursive: true, force: true, maxRetries: 3 });
  removeIfEmpty(dirname(own));
}

/** A link fails if its target exists, so the first writer of `file` wins. */
async function create(file: string, draft: string, text: string, isWanted = () => true): Promise<boolean> {
  try {
    return (await writeDraft(draft, text)) && isWanted() && works(() => fs.linkSync(draft, file), "EEXIST", "ENOENT");
  } finally {
    remove(draft);
  }
}

/** Resolves to false if the folder is gone. */
async function writeDraft(draft: string, text: string): Promise<boolean> {
  const fd = unless(() => fs.openSync(draft, "wx", 0o600), "ENOENT");
  if (fd === undefined) return false;
  try {
    fs.writeFileSync(fd, text);
    await promisify(fs.fdatasync)(fd);
    return true;
  } finally {
    fs.closeSync(fd);
  }
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const fd = fs.openSync(folder, "r");
  await promisify(fs.fsync)(fd).finally(() => fs.closeSync(fd));
}

const isBusy = (error: unknown) => ["EPERM", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "");

/** Windows refuses a rename for a moment while a virus scanner has the file open. */
async function patiently<T>(act: () => T): Promise<T> {
  for (const ms of [5, 20, 50, 100, 200, 500]) {
    try {
      return act();
    } catch (error) {
      if (!isBusy(error)) throw error;
      await sleep(ms);
    }
  }
  return act();
}

const move = (from: string, to: string) => patiently(() => works(() => fs.renameSync(from, to), "ENOENT"));

/** Gives `undefined` if `act` fails with one of `codes`. */
function unless<T>(act: () => T, ...codes: string[]): T | undefined {
  try {
    return act();
  } catch (error) {
    if (!codes.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

const works = (act: () => void, ...codes: string[]) => unless(() => [act()], ...codes) !== undefined;
const statOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false });
const read = (file: string) => statOf(file) && unless(() => fs.readFileSync(file, "utf8"), "ENOENT");
const remove = (file: string) => statOf(file) && unless(() => fs.unlinkSync(file), "ENOENT");
const removeIfEmpty = (folder: string) => works(() => fs.rmdirSync(folder), "ENOENT", "ENOTEMPTY", "EEXIST");
const revisionIn = (folder: string) => Math.max(0, ...namesIn(folder, ".json").map(Number).filter(Boolean));

function namesIn(folder: string, ending = ""): string[] {
  const names = (statOf(folder) && unless(() => fs.readdirSync(folder), "ENOENT", "ENOTDIR")) ?? [];
  return names.filter((name) => name.endsWith(ending)).map((name) => name.slice(0, name.length - ending.length));
}
