import fs from "node:fs";

const FIRST_WINDOW = 2048;
const MAX_WINDOW = 65_536;
const NOTHING = Buffer.alloc(0);

/** Reads a file at any position, through a window that saves a system call for each nearby read. */
export class Reader {
  readonly fd: number;
  /** The file's size when it was opened. What is appended later is not seen. */
  readonly size: number;
  #start = 0;
  #window: Buffer = NOTHING;
  /** Starts small, since most readers need only the last record. */
  #reach = FIRST_WINDOW;

  constructor(fd: number) {
    this.fd = fd;
    this.size = fs.fstatSync(fd).size;
  }

  slice(start: number, end: number): Buffer {
    if (start < this.#start || end > this.#start + this.#window.length) this.#load(start, end);
    return this.#window.subarray(start - this.#start, end - this.#start);
  }

  /** The first position of `byte` from `from` on, or the size. */
  next(byte: number, from: number): number {
    for (let at = from; at < this.size; at = this.#start + this.#window.length) {
      if (this.slice(at, at + 1).length === 0) break;
      const found = this.#window.indexOf(byte, at - this.#start);
      if (found >= 0) return this.#start + found;
    }
    return this.size;
  }

  /** The last position of `byte` below `before`, or -1. */
  previous(byte: number, before: number): number {
    for (let at = before; at > 0; at = this.#start) {
      this.slice(at - 1, at);
      const found = this.#window.lastIndexOf(byte, at - 1 - this.#start);
      if (found >= 0) return this.#start + found;
    }
    return -1;
  }

  #load(start: number, end: number): void {
    this.#start = Math.max(0, start - this.#reach);
    const window = Buffer.allocUnsafe(Math.max(0, Math.min(this.size, end + this.#reach) - this.#start));
    this.#window = window.subarray(0, fs.readSync(this.fd, window, 0, window.length, this.#start));
    this.#reach = Math.min(this.#reach * 2, MAX_WINDOW);
  }
}
