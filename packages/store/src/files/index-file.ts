// The index is the sorted set of all listings' entries. It is a snapshot, and a log of what was added and dropped since.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { DamagedLog } from "../damaged.js";
import { type Range, toEntry } from "../entries.js";
import { inBatches } from "./batches.js";
import { ifPresent, makeFolder, namesIn, removeFile, syncFolder, writeNewFile } from "./file-system.js";
import { ADD, DROP, IndexView, rest } from "./index-view.js";
import { type Location, LogFile } from "./log-file.js";
import { Reader } from "./reader.js";
import { toSnapshot } from "./snapshot.js";

interface State {
  length: number;
  /** The lines before this one are in the snapshot. */
  from: number;
  snapshot?: { generation: number; name: string; bytes: number };
}
type File = LogFile<State>;

const EVERYTHING: Range = { low: "", high: "\xff", reverse: false };
const MERGE_PAGE = 4000;
const MIN_LINES = 1000;
const MAX_PURGES = 5;

export class IndexFile {
  readonly #folder: string;
  readonly #location: Location;
  readonly #scan: () => Promise<string[]>;
  #view: IndexView | undefined;
  #isCompacting = false;
  /** Holds back this process's appends, which would otherwise always beat its replacement of the file. */
  #replacing: Promise<unknown> | undefined;
  /** Keeps processes from all compacting at the same moment. */
  #patience: number | undefined;

  /** Writes that are ready together share one append and one sync. Drops need no sync, so they wait for none. */
  readonly #adds = inBatches((entries: string[][]) => this.#append(ADD, entries.flat()));
  readonly #drops = inBatches((entries: string[][]) => this.#append(DROP, entries.flat()));

  /** `scan` gives the entries of all logs, for an index that is missing or damaged. */
  constructor(folder: string, scratch: string, scan: () => Promise<string[]>) {
    this.#folder = folder;
    this.#location = { path: join(folder, "changes.log"), scratch, syncName: () => syncFolder(folder) };
    this.#scan = scan;
  }

  /** Resolves once the entries would survive a power cut. */
  async add(entries: string[]): Promise<void> {
    await this.#compactIfDue(await this.#adds(entries));
  }

  async drop(entries: string[]): Promise<void> {
    if (entries.length) await this.#compactIfDue(await this.#drops(entries));
  }

  /** A dropped entry stays in the index's files until a compaction. This makes one, if `listing` has such entries. */
  async purge(listing: string): Promise<void> {
    const start = DROP + toEntry(listing, "");
    const hasDropped = () => this.#use(async (file) => file.lines(0).some((line) => line.startsWith(start)));
    // A compaction that a rival's write disturbs leaves the old lines.
    for (let tries = 0; tries < MAX_PURGES && (await hasDropped()); tries++) await this.#compact();
  }

  take(range: Range, limit: number): Promise<string[]> {
    return this.#use((file, state) => {
      const view = this.#viewOf(file, state, this.#view);
      this.#view = view;
      return this.#withSnapshot(state, async (snapshot) => view.take(snapshot, range, limit));
    });
  }

  async #append(sign: string, entries: string[]): Promise<State> {
    await this.#replacing;
    const lines = entries.map((entry) => sign + entry);
    return this.#use(async (file, state) => {
      if (!file.append(lines, { ...state, length: state.length + lines.length })) return undefined;
      if (sign === ADD) await file.sync();
      return state;
    });
  }

  async #compactIfDue({ length, from, snapshot }: State): Promise<void> {
    // A new process reads all the lines, and a compaction writes the whole snapshot. The square root balances the two,
    // and the factor is there because a process compacts far more often than it starts.
    this.#patience ??= 1 + Math.random() / 2;
    const due = this.#patience * Math.max(MIN_LINES, 4 * Math.sqrt(snapshot?.bytes ?? 0));
    if (this.#isCompacting || length - from < due) return;
    this.#isCompacting = true;
    // The index is right without a compaction, and the next append tries again.
    await this.#compact().catch(() => {});
    this.#isCompacting = false;
  }

  /** Calls `act` until it gives a result. */
  async #use<T>(act: (file: File, state: State) => Promise<T | undefined>): Promise<T> {
    for (let create = false; ; ) {
      const result = await LogFile.use({ ...this.#location, create }, async (file: File | undefined) => {
        create = !file;
        if (!file) return void (await makeFolder(this.#folder));
        try {
          return file.state ? await act(file, file.state) : void (await this.#build(file));
        } catch (error) {
          if (!(error instanceof DamagedLog)) throw error;
          await file.remove();
        }
      });
      if (result !== undefined) return result;
    }
  }

  async #build(file: File): Promise<void> {
    const [entries] = await Promise.all([this.#scan(), file.syncName()]);
    if (file.hasGrown()) return;
    const lines = entries.sort().map((entry) => ADD + entry);
    file.append(lines, { length: lines.length, from: 0 });
  }

  #viewOf(file: File, state: State, known?: IndexView): IndexView {
    const basis = `${file.id} ${state.snapshot?.name}`;
    const view = known?.basis === basis ? known : new IndexView(basis, state.from);
    view.takeIn(file.lines(view.next));
    return view;
  }

  async #withSnapshot<T>({ snapshot }: State, act: (snapshot?: Reader) => Promise<T>): Promise<T> {
    if (!snapshot) return act();
    const path = join(this.#folder, snapshot.name);
    const fd = ifPresent(() => fs.openSync(path, "r"));
    // If a rival has replaced the snapshot, the index's file has grown. `#use` then fails to remove it, and looks again.
    if (fd === undefined) throw new DamagedLog(path, 1);
    try {
      const reader = new Reader(fd);
      if (reader.size !== snapshot.bytes) throw new DamagedLog(path, 1);
      return await act(reader);
    } finally {
      fs.closeSync(fd);
    }
  }

  async #compact(): Promise<void> {
    const { view, snapshot } = await this.#use(async (file, state) => {
      const view = this.#viewOf(file, state);
      const generation = (state.snapshot?.generation ?? 0) + 1;
      const name = `${generation}-${randomUUID()}.snapshot`;
      const path = join(this.#folder, name);
      // The snapshot must hold no line that a power cut could still take from the file.
      await file.sync();
      await this.#withSnapshot(state, (old) => writeNewFile(path, merged(view, old))).catch((error) =>
        removeFile(path).then(() => Promise.reject(error)),
      );
      return { view, snapshot: { generation, name, bytes: fs.statSync(path).size } };
    });

    let mayReplace = true;
    const current = await this.#use(async (file, state) => {
      if (view.basis !== `${file.id} ${state.snapshot?.name}`) return file.sync().then(() => state);
      // A replacement waits for the disk, so busy rivals may always beat it. An append leaves the old lines for next time.
      if (mayReplace) {
        mayReplace = false;
        const lines = file.lines(view.next);
        const replacing = file.replace(lines, { length: lines.length, from: 0, snapshot });
        this.#replacing = replacing.catch(() => {});
        await replacing;
      } else file.append([], { length: state.length, from: view.next, snapshot });
    });

    const { generation = 0, name: kept } = current.snapshot ?? {};
    for (const name of namesIn(this.#folder)) {
      if (name !== kept && Number.parseInt(name, 10) <= generation) await removeFile(join(this.#folder, name));
    }
  }
}

function* merged(view: IndexView, old: Reader | undefined): Generator<Buffer> {
  for (let range = EVERYTHING; ; ) {
    const entries = view.take(old, range, MERGE_PAGE);
    const last = entries.at(-1);
    if (last === undefined) return;
    yield toSnapshot(entries);
    range = rest(range, last);
  }
}
