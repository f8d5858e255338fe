// The live log lets other processes show a turn while it runs. The thread has the last word, so a log may lose lines.
import { randomUUID } from "node:crypto";
import type { Access } from "../threads/access.js";
import { type Item, isText } from "../threads/items.js";
import { Cursor, type Transcript } from "./transcript.js";

interface Line {
  attempt: number;
  /** 1, 2, 3 … in each attempt, so that a reader notices a lost or repeated line. */
  number: number;
  changes: [index: number, item: Item, text: string][];
}

const keyOf = (runId: string) => `live:${runId}`;

export const removeLiveLog = ({ store }: Access, runId: string) => store.remove(keyOf(runId));

/** Returns a function that logs what has changed in the transcript since it was last called. */
export function logWriter({ store }: Access, runId: string, attempt: number, transcript: Transcript) {
  const cursor = new Cursor();
  cursor.read(transcript.items);
  let number = 0;
  let expect: string | undefined;
  return async () => {
    const changes: Line["changes"] = cursor
      .read(transcript.items)
      .map(({ index, item, text }) => [index, isText(item) ? { ...item, pieces: [] } : item, text]);
    if (!changes.length && !number) return;
    const line = changes.length ? JSON.stringify({ attempt, number: ++number, changes } satisfies Line) : "";
    // An empty line shows that the driver is alive.
    const version = randomUUID();
    while (!(await store.write(keyOf(runId), { expect, version, append: [line], sync: false }))) {
      expect = (await store.read(keyOf(runId), Infinity))?.version;
    }
    expect = version;
  };
}

/** Reads the lines of one attempt. */
export class LogReader {
  #offset = 0;
  #number = 0;
  #unapplied: Line["changes"] = [];

  constructor(
    private readonly access: Access,
    private readonly runId: string,
    readonly attempt: number,
  ) {}

  /** Resolves to whether the log has grown. */
  async fetch(): Promise<boolean> {
    const { lines = [] } = (await this.access.store.read(keyOf(this.runId), this.#offset)) ?? {};
    this.#offset += lines.length;
    for (const line of lines.map(parseLine)) {
      if (line?.attempt !== this.attempt || line.number !== this.#number + 1) continue;
      this.#number++;
      for (const change of line.changes) this.#unapplied.push(change);
    }
    return lines.length > 0;
  }

  applyTo(transcript: Transcript): void {
    for (const change of this.#unapplied.splice(0)) transcript.apply(...change);
  }
}

function parseLine(text: string): Line | undefined {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
