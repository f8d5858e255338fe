import type { Listed } from "./store.js";

const BRAND = Symbol.for("thena.DamagedLog");

/** Something other than the store has changed or removed a part of a log. */
export class DamagedLog extends Error {
  override readonly name = "DamagedLog";
  /** The file, Redis key or table that holds the log. */
  readonly place: string;
  /** The line of that place which is damaged or missing, from 1. */
  readonly line: number;

  constructor(place: string, line: number) {
    super(`The log in ${place} is damaged at line ${line}. Restore it from a backup, or remove it.`);
    this.place = place;
    this.line = line;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

// The ESM and CJS builds each have a copy of the class, and `instanceof` must accept the errors of both.
Object.defineProperty(DamagedLog, Symbol.hasInstance, { value: (error: unknown) => BRAND in Object(error) });

export const listedAsDamaged = (key: string, sort: string): Listed => ({
  key,
  version: "",
  length: 0,
  head: "",
  listings: {},
  sort,
});
