// A log is a folder with one file, which only grows. To erase lines, a writer makes a draft of the next file, and appends
// a seal to the old one. Whoever finds a seal finishes the job. No file's name is used twice, so a process that wakes from
// a long freeze cannot rename or remove a newer file.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join, sep } from "node:path";
import { DamagedLog } from "../damaged.js";
import {
  hasCode,
  ifPresent,
  namesIn,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  patiently,
  removeFile,
  removeIfEmpty,
  syncFile,
  syncFolder,
  writeNewFile,
} from "./file-system.js";
import { Reader } from "./reader.js";
import { type Commit, type Found, Records, toRecord } from "./records.js";

const nameOf = (generation: number) => `${generation}-${randomUUID().slice(-12)}.log`;
const isLog = (name: string) => /^\d.*\.log$/.test(name);
const generationOf = (name: string) => Number.parseInt(name, 10);
const draftOf = (name: string, next: string) => `${name}.${next}.draft`;

/** Where this process's last append to a folder ended. It saves a third of the next append's time. */
const lastAppends = new Map<string, { name: string; last: Last<unknown> }>();
const MAX_LAST_APPENDS = 256;
type Last<State> = Pick<Found<State>, "end" | "state" | "seal">;

/** A log's file as of the moment it was opened. A write gives false if the file has grown since. */
export class LogFile<State extends { length: number }> {
  readonly name: string;
  readonly damage: DamagedLog | undefined;
  readonly #folder: string;
  readonly #path: string;
  readonly #reader: Reader;
  readonly #records: Records<State>;
  readonly #last: Last<State> | undefined;

  private constructor(folder: string, name: string, fd: number, known?: Last<State>) {
    this.name = name;
    this.#folder = folder;
    this.#path = folder + sep + name;
    this.#reader = new Reader(fd);
    this.#records = new Records(this.#reader, this.#path);
    try {
      this.#last = known?.end === this.#reader.size ? known : this.#records.last();
    } catch (error) {
      if (!(error instanceof DamagedLog)) throw error;
      this.damage = error;
    }
  }

  /** Calls `act` with the folder's current file, if it has one. A writer may skip reading a record that it wrote itself. */
  static async use<State extends { length: number }, T>(
    folder: string,
    act: (file: LogFile<State> | undefined) => T | Promise<T>,
    isWriter = false,
  ): Promise<T> {
    for (;;) {
      const known = isWriter ? lastAppends.get(folder) : undefined;
      lastAppends.delete(folder);
      const name = known?.name ?? currentIn(folder);
      if (!name) return act(undefined);
      const fd = ifPresent(() => fs.openSync(folder + sep + name, fs.constants.O_RDWR | fs.constants.O_APPEND));
      if (fd === undefined) continue;
      try {
        const file = new LogFile<State>(folder, name, fd, known?.last as Last<State> | undefined);
        const seal = file.#last?.seal;
        if (!seal) return await act(file);
        await file.#finish(seal.next);
      } finally {
        fs.closeSync(fd);
      }
    }
  }

  /** Gives a folder an empty file, unless a rival has. A rename fails if its target is a folder that is not empty. */
  static async create(folder: string, drafts: string): Promise<void> {
    const draft = join(drafts, randomUUID());
    fs.mkdirSync(draft, PRIVATE_FOLDER);
    fs.closeSync(fs.openSync(join(draft, nameOf(1)), "wx", PRIVATE_FILE));
    await patiently(() => {
      try {
        fs.renameSync(draft, folder);
      } catch (error) {
        // Windows gives EPERM for a target that exists, even an empty one.
        const isTaken = hasCode(error, "ENOTEMPTY", "EEXIST") || (hasCode(error, "EPERM") && fs.existsSync(folder));
        if (!isTaken) throw error;
        fs.rmSync(draft, { recursive: true, force: true });
        clearOut(folder);
      }
    });
  }

  get size(): number {
    return this.#reader.size;
  }

  /** Where the last record that counts ends. */
  get end(): number {
    return this.#last?.end ?? 0;
  }

  /** Undefined until the first write has landed. */
  get state(): State | undefined {
    if (this.damage) throw this.damage;
    return this.#last?.state;
  }

  /** A write would now lose. It is worth asking after a wait, since a write that loses stays in the file. */
  hasGrown(): boolean {
    return fs.fstatSync(this.#reader.fd).size !== this.size;
  }

  lines(from: number): string[] {
    const count = (this.state?.length ?? 0) - from;
    return this.#last && count > 0 ? this.#records.lines(this.#last.end, count) : [];
  }

  append(lines: string[], state: State): boolean {
    const end = this.#commit(lines, { state });
    if (!end) return false;
    if (lastAppends.size === MAX_LAST_APPENDS) lastAppends.clear();
    lastAppends.set(this.#folder, { name: this.name, last: { end, state } });
    return true;
  }

  /** Replaces all the lines. The result is synced. */
  async replace(lines: string[], state: State): Promise<boolean> {
    const next = nameOf(generationOf(this.name) + 1);
    const draft = join(this.#folder, draftOf(this.name, next));
    try {
      await writeNewFile(draft, [toRecord(lines, { at: 0, previous: 0, state })]);
    } catch (error) {
      await removeFile(draft);
      if (hasCode(error, "ENOENT")) return false;
      throw error;
    }
    if (await this.#seal(next)) return true;
    await removeFile(draft);
    removeIfEmpty(this.#folder);
    return false;
  }

  remove(): Promise<boolean> {
    return this.#seal(undefined);
  }

  sync(): Promise<void> {
    return syncFile(this.#path, this.#reader.fd);
  }

  /** Makes the file's name survive a power cut. Call it before the first write, since later writers rely on it. */
  async syncName(): Promise<void> {
    await Promise.all([syncFolder(this.#folder), syncFolder(dirname(this.#folder))]);
  }

  /** Gives the end of the record, or 0 if a rival's came first. */
  #commit(lines: string[], outcome: Pick<Commit<State>, "state" | "seal">): number {
    const { fd, size } = this.#reader;
    const record = toRecord(lines, { at: size, previous: this.#last?.end ?? 0, ...outcome });
    // One call, and never a second for the rest: a rival's record could land between the two.
    if (fs.writeSync(fd, record) < record.length) {
      throw new Error(`Only a part of a write reached ${this.#path}. Is the disk full?`);
    }
    const [now, end] = [new Reader(fd), size + record.length];
    return now.size === end || now.slice(size, end).equals(record) ? end : 0;
  }

  async #seal(next: string | undefined): Promise<boolean> {
    if (this.hasGrown() || !this.#commit([], { seal: { id: randomUUID(), ...(next && { next }) } })) return false;
    await this.#finish(next);
    return true;
  }

  async #finish(next: string | undefined): Promise<void> {
    const at = (name: string) => join(this.#folder, name);
    await this.sync();
    if (next) {
      await patiently(() => ifPresent(() => fs.renameSync(at(draftOf(this.name, next)), at(next))));
      await syncFolder(this.#folder);
    }
    // The drafts of writers that lost, or were killed, hold lines too.
    for (const name of namesIn(this.#folder)) if (name.startsWith(`${this.name}.`)) await removeFile(at(name));
    await removeFile(at(this.name));
    if (!next) removeIfEmpty(this.#folder);
  }
}

/** Two files are there only while the older, which is sealed, waits to be removed. */
const currentIn = (folder: string) =>
  namesIn(folder)
    .filter(isLog)
    .sort((a, b) => generationOf(a) - generationOf(b))[0];

/** Removes a folder that has no log, with whatever a crash or a file browser left in it. */
function clearOut(folder: string): void {
  const names = namesIn(folder);
  if (names.some(isLog)) return;
  for (const name of names) fs.rmSync(join(folder, name), { recursive: true, force: true });
  removeIfEmpty(folder);
}
