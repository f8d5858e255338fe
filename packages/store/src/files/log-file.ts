// A log is one file, which only grows. To erase lines, a writer appends a seal, and then takes the file from its path.
// Whoever finds a seal finishes the job. A process may wake from a long freeze when the path holds a newer file, so both
// ways to take a file must then fail:
//
// - To replace it, anyone renames the draft that the seal names. That works only once.
// - To remove it, the seal's writer alone renames it to the seal's bin. A rival that takes over first puts a folder in
//   the place of the bin, since a file cannot be renamed onto a folder.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, sep } from "node:path";
import { DamagedLog } from "../damaged.js";
import {
  CAN_SYNC_FOLDERS,
  hasCode,
  ifPresent,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  pathsIn,
  patiently,
  removeFile,
  removeIfEmpty,
  statOf,
  syncFile,
  writeNewFile,
} from "./file-system.js";
import { Reader } from "./reader.js";
import { type Commit, type Found, Records, type Seal, toRecord } from "./records.js";

export interface Location {
  path: string;
  /** The folder for drafts and bins, on the same disk. */
  scratch: string;
  /** Syncs the folder of `path`. */
  syncName(): Promise<void>;
  /** Makes an empty file if there is none. */
  create?: boolean;
  /** Saves the look before the file is opened. */
  isLikelyThere?: boolean;
}

const { O_APPEND, O_CREAT, O_RDWR } = fs.constants;
const newId = () => randomUUID().slice(-12);

/** A log's file as of the moment it was opened. A write gives false if the file has grown since. */
export class LogFile<State extends { length: number }> {
  /** Tells this file from the others that have had its path. The first write that lands settles it. */
  readonly id: string;
  readonly #path: string;
  readonly #scratch: string;
  /** Makes the file's name survive a power cut. Call it before the first write, since later writers rely on it. */
  readonly syncName: () => Promise<void>;
  readonly #reader: Reader;
  readonly #records: Records<State>;
  readonly #last: Found<State> | undefined;
  #damage: DamagedLog | undefined;
  /** The seal that this object has appended. */
  #ownSeal: Seal | undefined;

  private constructor({ path, scratch, syncName }: Location, fd: number) {
    this.#path = path;
    this.#scratch = scratch;
    this.syncName = syncName;
    this.#reader = new Reader(fd);
    this.#records = new Records(this.#reader, path);
    try {
      this.#last = this.#records.last();
    } catch (error) {
      if (!(error instanceof DamagedLog)) throw error;
      this.#damage = error;
    }
    this.id = this.#last?.file ?? newId();
  }

  /** Calls `act` with the current file, if there is one. A replacement or removal by `act` is complete when this resolves. */
  static async use<State extends { length: number }, T>(
    location: Location,
    act: (file: LogFile<State> | undefined) => T | Promise<T>,
  ): Promise<T> {
    for (let finished: string | undefined; ; ) {
      const fd = open(location);
      if (fd === undefined) return act(undefined);
      let file: LogFile<State>;
      let done: { result: T } | undefined;
      try {
        file = new LogFile<State>(location, fd);
        const seal = file.#last?.seal;
        // A seal that is still here after its job was finished has lost its draft.
        if (seal?.hasDraft && seal.id === finished) file.#damage = file.#records.damagedAt(file.end - 1);
        if (!seal || file.#damage) done = { result: await act(file) };
        else if (seal.hasDraft) await file.#prepareSwap(seal);
        else await file.#takeOver(seal);
      } finally {
        fs.closeSync(fd);
      }
      // Windows refuses to rename onto a file that is open.
      const seal = done ? file.#ownSeal : file.#last?.seal;
      if (seal?.hasDraft) await file.#swap(seal);
      if (done) return done.result;
      finished = seal?.id;
    }
  }

  get damage(): DamagedLog | undefined {
    return this.#damage;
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
    if (this.#damage) throw this.#damage;
    return this.#last?.state;
  }

  /** A write would now lose. It is worth asking after a wait, since a write that loses stays in the file. */
  hasGrown(): boolean {
    return fs.fstatSync(this.#reader.fd).size !== this.size;
  }

  lines(from: number): string[] {
    const count = (this.state?.length ?? 0) - from;
    return this.#last && count > 0 ? this.#records.lines(this.#last, count) : [];
  }

  append(lines: string[], state: State): boolean {
    return this.#commit(lines, { state });
  }

  /** Replaces all the lines. The result is synced. */
  async replace(lines: string[], state: State): Promise<boolean> {
    const seal = { id: newId(), hasDraft: true };
    const draft = this.#draftOf(seal);
    fs.mkdirSync(this.#scratch, PRIVATE_FOLDER);
    try {
      await writeNewFile(draft, [toRecord(lines, { file: seal.id, at: 0, previous: 0, state })]);
      if (this.#seal(seal)) this.#ownSeal = seal;
    } finally {
      if (!this.#ownSeal) await removeFile(draft);
    }
    if (!this.#ownSeal) return false;
    await this.#prepareSwap(seal);
    return true;
  }

  /** The result is synced. */
  async remove(): Promise<boolean> {
    const seal = { id: newId(), hasDraft: false };
    const bin = this.#binOf(seal);
    fs.mkdirSync(this.#scratch, PRIVATE_FOLDER);
    const drafts = this.#otherDrafts(seal);
    if (!this.#seal(seal)) return false;
    // Nothing else may be awaited before the rename. Calls in this process would take over from each other for ever.
    for (const draft of drafts) await removeFile(draft);
    try {
      await patiently(() => ifPresent(() => fs.renameSync(this.#path, bin)));
    } catch (error) {
      if (!hasCode(error, "EISDIR", "EPERM") || !statOf(bin)?.isDirectory()) throw error;
      // The rival that took over may itself be frozen.
      await LogFile.use({ path: this.#path, scratch: this.#scratch, syncName: this.syncName }, () => {});
    }
    if (statOf(bin)?.isDirectory()) removeIfEmpty(bin);
    // After a takeover the lines are in a rival's bin.
    await emptyBins(this.#scratch);
    // Removals that end together share the sync of the folder.
    await (CAN_SYNC_FOLDERS ? this.syncName() : this.sync());
    return true;
  }

  sync(): Promise<void> {
    return syncFile(this.#reader.fd);
  }

  /** Gives false if a rival's record came first. */
  #commit(lines: string[], outcome: Pick<Commit<State>, "state" | "seal">): boolean {
    const { fd, size } = this.#reader;
    const record = toRecord(lines, { file: this.id, at: size, previous: this.end, ...outcome });
    // One call, and never a second for the rest: a rival's record could land between the two.
    if (fs.writeSync(fd, record) < record.length) {
      throw new Error(`Only a part of a write reached ${this.#path}. Is the disk full?`);
    }
    const [now, end] = [new Reader(fd), size + record.length];
    return now.size === end || now.slice(size, end).equals(record);
  }

  #seal(seal: Seal): boolean {
    return !this.hasGrown() && this.#commit([], { seal });
  }

  async #prepareSwap(seal: Seal): Promise<void> {
    // If a power cut undoes the rename, the seal leads to the draft again, and to all that was appended to it since.
    await this.sync();
    for (const draft of this.#otherDrafts(seal)) await removeFile(draft);
    await emptyBins(this.#scratch);
  }

  async #swap(seal: Seal): Promise<void> {
    await patiently(() => ifPresent(() => fs.renameSync(this.#draftOf(seal), this.#path)));
    await this.syncName();
  }

  /** Finishes a removal whose writer may be dead, frozen or only slow. */
  async #takeOver(seal: Seal): Promise<void> {
    const bin = this.#binOf(seal);
    try {
      fs.mkdirSync(bin, PRIVATE_FOLDER);
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    }
    if (this.#isAtPath()) await this.remove();
    // Nobody else has taken over, so the writer has made its rename, and will make no other.
    else if (!this.hasGrown()) removeIfEmpty(bin);
  }

  /** The drafts that have lost once `seal` counts. They hold lines too, and their writers may have been killed. */
  #otherDrafts(seal: Seal): string[] {
    const [prefix, own] = [this.#draftOf({ id: "" }), this.#draftOf(seal)];
    const drafts = pathsIn(this.#scratch).filter((path) => path.startsWith(prefix) && path !== own);
    // Once this file has left its path, a draft may belong to a newer one.
    return drafts.length && this.#isAtPath() ? drafts : [];
  }

  #isAtPath(): boolean {
    const there = fs.statSync(this.#path, { bigint: true, throwIfNoEntry: false });
    return there?.ino === fs.fstatSync(this.#reader.fd, { bigint: true }).ino;
  }

  #draftOf({ id }: { id: string }): string {
    return `${this.#scratch}${sep}${basename(this.#path)}.${id}`;
  }

  #binOf({ id }: Seal): string {
    return `${this.#scratch}${sep}${id}.bin`;
  }
}

function open({ path, create, isLikelyThere }: Location): number | undefined {
  if (create) return fs.openSync(path, O_RDWR | O_APPEND | O_CREAT, PRIVATE_FILE);
  // To look first costs far less than the error for a file that is missing.
  return (isLikelyThere || statOf(path)) && ifPresent(() => fs.openSync(path, O_RDWR | O_APPEND));
}

/** Anyone may delete a bin, and its owner may have died. */
export async function emptyBins(scratch: string): Promise<void> {
  for (const path of pathsIn(scratch)) {
    if (!path.endsWith(".bin") || !statOf(path)?.isFile()) continue;
    // Its owner may delete it first, and a rival may then put a folder there.
    await removeFile(path).catch((error) => (statOf(path)?.isFile() ? Promise.reject(error) : undefined));
  }
}
