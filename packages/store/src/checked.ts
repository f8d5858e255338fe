import type { Change, Store } from "./store.js";
import { UNSTORABLE } from "./text.js";

/** A listing's name, a sort key and a key must fit in one entry of a Postgres index, which holds 2,704 bytes. */
const MAX_NAME_BYTES = 800;

/** Checks the arguments of each call, so that what one store refuses, all refuse. */
export function checked(store: Store): Store {
  return {
    async read(key, from = 0) {
      checkName("a key", key);
      checkCount('"from"', from);
      return store.read(key, from);
    },
    async write(key, change) {
      checkName("a key", key);
      checkChange(change);
      return await store.write(key, change);
    },
    async remove(key, expect) {
      checkName("a key", key);
      if (expect !== undefined) checkText("a version", expect);
      return store.remove(key, expect);
    },
    async list(listing, page) {
      checkText("a listing's name", listing);
      checkCount('"limit"', page?.limit);
      for (const bound of [page.after, page.before]) if (bound !== undefined) checkText("a page's bound", bound);
      return page.limit ? store.list(listing, page) : [];
    },
    now: () => store.now(),
    close: () => store.close(),
  };
}

const CHANGE_FIELDS = ["expect", "version", "keep", "append", "head", "listings", "sync"];

function checkChange(change: Change): void {
  // A misspelt field would be dropped from a write that reports success.
  for (const field in change) {
    if (!CHANGE_FIELDS.includes(field)) refuse("a change's field", `one of ${CHANGE_FIELDS.join(", ")}`, field);
  }
  const { expect, version, keep = 0, append = [], head = "", listings = {} } = change;
  checkName("a version", version);
  if (expect !== undefined) checkText("a version", expect);
  if (expect === version) throw new TypeError('A write needs a new "version", but this one equals "expect".');
  checkCount('"keep"', keep);
  if (!Array.isArray(append)) refuse('"append"', "an array of strings", append);
  for (const text of [head, ...append]) if (typeof text !== "string") refuse("a head or a line", "a string", text);
  if (typeof listings !== "object" || !listings || Symbol.iterator in listings) {
    refuse('"listings"', "an object of names and sort keys", listings);
  }
  for (const [listing, sort] of Object.entries(listings)) {
    checkName("a listing's name", listing);
    if (sort !== "") checkName("a sort key", sort);
  }
}

function checkName(what: string, name: string): void {
  checkText(what, name);
  if (!name || Buffer.byteLength(name) > MAX_NAME_BYTES) refuse(what, `1 to ${MAX_NAME_BYTES} bytes long`, name);
}

function checkText(what: string, text: string): void {
  if (typeof text !== "string" || UNSTORABLE.test(text)) refuse(what, "a string with no NUL or lone surrogate", text);
}

function checkCount(what: string, count: number): void {
  if (count !== Infinity && !(Number.isSafeInteger(count) && count >= 0)) refuse(what, "a whole number from 0", count);
}

function refuse(what: string, rule: string, value: unknown): never {
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value);
  throw new TypeError(`In a store, ${what} must be ${rule}, not ${shown}.`);
}

/** Refuses a misspelt option, which would otherwise send the data to the default place. */
export function checkOptionNames(factory: string, options: object, ...known: string[]): void {
  const cure = `It takes { ${known.join(", ")} }.`;
  if (typeof options !== "object" || options === null || options instanceof URL) {
    throw new TypeError(`The options of ${factory} must be an object. ${cure}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`${factory} has no option "${unknown}". ${cure}`);
}
