// The store waits asynchronously for the disk, and makes its other calls synchronously. Those reach only the page cache,
// where a trip through the thread pool would cost several times the call.
import fs from "node:fs";
import { dirname, sep } from "node:path";
import { setImmediate } from "node:timers/promises";

// Only the owner may read these, because logs hold prompts and results unmasked.
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
export const PRIVATE_FILE = 0o600;

export const hasCode = (error: unknown, ...codes: string[]) =>
  codes.includes((error as NodeJS.ErrnoException).code ?? "");

/** Gives `undefined` if the file or folder is not there. */
export function ifPresent<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (!hasCode(error, "ENOENT")) throw error;
  }
}

export const namesIn = (folder: string) => ifPresent(() => fs.readdirSync(folder)) ?? [];

export const pathsIn = (folder: string) => namesIn(folder).map((name) => folder + sep + name);

export const statOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false });

const flush = (call: "fsync" | "fdatasync", fd: number) =>
  new Promise<void>((resolve, reject) => fs[call](fd, (error) => (error ? reject(error) : resolve())));

/** The syncs of one turn of the event loop start together, as waking a thread for each costs much of their CPU time. */
export const syncFile = (fd: number) => setImmediate().then(() => flush("fdatasync", fd));

export const CAN_SYNC_FOLDERS = process.platform !== "win32";

/** Makes the names in a folder survive a power cut. */
export async function syncFolder(folder: string): Promise<void> {
  const fd = CAN_SYNC_FOLDERS ? ifPresent(() => fs.openSync(folder, "r")) : undefined;
  if (fd !== undefined) await flush("fsync", fd).finally(() => fs.closeSync(fd));
}

/** Makes a folder and its missing parents, so that they survive a power cut. */
export async function makeFolder(folder: string): Promise<void> {
  // If the folder is there already, whoever made it may not have synced its parent yet.
  const topmost = fs.mkdirSync(folder, PRIVATE_FOLDER) ?? folder;
  for (let made = folder; made.length > topmost.length; made = dirname(made)) await syncFolder(dirname(made));
  // This parent may lie outside what the process is allowed to read, as under Deno's permissions.
  await syncFolder(dirname(topmost)).catch(() => {});
}

/** Writes a new file, so that it and its name survive a power cut. */
export async function writeNewFile(path: string, chunks: Iterable<Buffer>): Promise<void> {
  const file = await fs.promises.open(path, "ax", PRIVATE_FILE);
  try {
    for (const chunk of chunks) await file.appendFile(chunk);
    await Promise.all([file.datasync(), syncFolder(dirname(path))]);
  } finally {
    await file.close();
  }
}

const BUSY_PAUSES_MS = [5, 20, 50, 100, 200, 500];

/** Windows refuses to rename or remove a file for a moment while a virus scanner or an indexer has it open. */
export async function patiently<T>(act: () => T): Promise<T> {
  for (const ms of BUSY_PAUSES_MS) {
    try {
      return act();
    } catch (error) {
      if (!hasCode(error, "EPERM", "EBUSY", "EACCES")) throw error;
      await new Promise((wake) => setTimeout(wake, ms));
    }
  }
  return act();
}

export const removeFile = (path: string) => patiently(() => ifPresent(() => fs.unlinkSync(path)));

export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST", "EPERM", "EBUSY")) throw error;
  }
}
