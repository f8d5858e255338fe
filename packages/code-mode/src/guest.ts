// The code that runs around a script, inside QuickJS. It works in lock-step with the host: the script runs until it can do
// no more, its new calls go out together, and one result comes back. The same results in the same order thus give the same
// calls, which is what a resume relies on.

export interface Setting {
  /** The tools that the script may call. */
  names: string[];
  /** The time at which its clock stands. */
  at: number;
  /** Four 32-bit numbers. */
  seed: number[];
}

/** How a script has ended. `text` is its value, as JSON unless that is a string. */
export type Ending = { text: string; isJson: boolean } | { returnedNothing: true } | { error: string };

/** What the guest says each time that the script can do no more. */
export interface Step {
  calls: [name: string, args: object][];
  ending?: Ending;
}

const MAX_RESULT_CHARS = 100_000;
const MAX_ARGUMENT_CHARS = 1_000_000;

/** `Date` and `Math` are read-only in the sandbox, so the script gets these as parameters. The generator is sfc32. */
const REPEATABLE = `
const FixedDate = new Proxy(class extends Date {
  constructor(...given) { super(...(given.length ? given : [at])); }
  static now() { return at; }
}, { apply: () => new Date(at).toString() });

let [a, b, c, d] = seed;
const SeededMath = Object.create(Math, { random: { value() {
  const sum = (a + b + d++) | 0;
  [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + sum) | 0];
  return (sum >>> 0) / 2 ** 32;
} } });`;

const TO_JSON = `
// Without this, a Set, a Map, an error or a forgotten await would come out as {}, and NaN as null.
function toJson(whole, what, most, notFinite) {
  const tooLong = (length) => new RangeError(what + " has " + length + " characters, and the limit is " + most + ".");
  const checked = (text) => { if (text?.length > most) throw tooLong(text.length); return text; };
  return checked(typeof whole === "string" ? whole : JSON.stringify(whole, (key, value) => {
    if (typeof value === "string") return checked(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : notFinite(value, key);
    if (value instanceof Promise) throw new TypeError(what + " holds a promise. Await it.");
    if (value instanceof Set || value instanceof Map) return [...value];
    return value instanceof Error || typeof value === "bigint" ? String(value) : value;
  }));
}`;

const TOOLS = `
const outbox = [];
const waiting = [];
const caller = (name) => (args = {}) => new Promise((resolve, reject) => {
  const what = "The argument of tools." + name;
  const json = typeof args === "string" ? "" : toJson(args, what, ${MAX_ARGUMENT_CHARS}, (number, key) => {
    throw new TypeError(what + " has " + number + " as its " + JSON.stringify(key) + ".");
  });
  if (json?.[0] !== "{") throw new TypeError("tools." + name + " takes one object.");
  // The host ends the script at the first call too many, so the others need not be kept.
  if (waiting.length > maxCalls) throw new RangeError("Too many calls.");
  outbox.push("[" + JSON.stringify(name) + "," + json + "]");
  waiting.push({ resolve, reject });
});
const tools = new Proxy({}, {
  ownKeys: () => names,
  getOwnPropertyDescriptor: (_, name) => names.includes(name) ? { enumerable: true, configurable: true } : undefined,
  has: (_, name) => names.includes(name),
  get(_, name) {
    if (names.includes(name)) return caller(name);
    if (typeof name === "string" && name !== "then") throw new TypeError("There is no tools." + name + ".");
  },
});

function deliver({ id, content, isJson, isError, denied }) {
  const { resolve, reject } = waiting[id];
  // Through its promise, this would keep the result in memory until the script ends.
  waiting[id] = undefined;
  if (isError) return reject(Object.assign(new Error(content), { denied }));
  // A hook may have changed the text of a JSON result.
  try { resolve(isJson ? JSON.parse(content) : content); }
  catch (error) { error instanceof SyntaxError ? resolve(content) : reject(error); }
}`;

const LOOP = `
function returned(value) {
  const text = toJson(value, "The returned value", ${MAX_RESULT_CHARS}, String);
  return text === undefined ? { returnedNothing: true } : { text, isJson: typeof value !== "string" };
}
const threw = (error) => ({ error: error instanceof Error ? String(error) : "It threw " + JSON.stringify(error) });

let ending;
await host.tick();
const silent = new Proxy({}, { get: () => () => {} });
script(tools, FixedDate, SeededMath, silent).then(returned).catch(threw).catch(() => ({ error: "It threw." }))
  .then((how) => { ending = how; });
for (;;) {
  // The answer to this comes only after all the script's promise jobs have run.
  await host.tick();
  const told = ending ? ',"ending":' + JSON.stringify(ending) : "";
  const result = await host.step('{"calls":[' + outbox.splice(0).join() + "]" + told + "}");
  if (!result) return;
  deliver(result);
}`;

export const sourceOf = (code: string, setting: Setting & { maxCalls: number }) => `
async function script(tools, Date, Math, console, host) { {
${code}
} }
return (async ({ names, at, seed, maxCalls }) => {${REPEATABLE}${TO_JSON}${TOOLS}${LOOP}
})(${JSON.stringify(setting)});`;
