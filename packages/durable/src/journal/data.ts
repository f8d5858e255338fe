// Stores a tool's `data` when JSON would change it. V8's serializer does most of the work. But it turns a `URL` into
// `{}` and drops an error's fields, so such values are swapped for stand-ins first.
import { types } from "node:util";
import { deserialize, serialize } from "node:v8";

const KIND = "thena.durable.kind";

type StandIn =
  | { [KIND]: "URL" | "URLSearchParams"; text: string }
  | { [KIND]: "Headers"; entries: [string, string][] }
  | { [KIND]: "Error"; bytes: Buffer; name: string; hidden: object; fields: object };

const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1);

export const serializeData = (data: unknown) => serialize(copyWith(data, standInFor)).toString("base64");

export const deserializeData = (text: string) => copyWith(deserialize(Buffer.from(text, "base64")), originalOf);

/** Warns of objects such as a `Response`, whose content no copy can reach. The tool has acted, so the run goes on. */
export function warnOfLostData(toolName: string, data: unknown): void {
  const lost = new Set<string>();
  copyWith(data, (part) => {
    const standIn = standInFor(part);
    if (!standIn && kindOf(part) !== "Object" && !isBuiltIn(part) && !Object.keys(part).length) lost.add(kindOf(part));
    return standIn;
  });
  for (const kind of lost) {
    const message = `The ${kind} in the data of tool "${toolName}" will be replayed as {}. Return the values that you need from it.`;
    process.emitWarning(message, "ThenaWarning");
  }
}

function standInFor(value: object): StandIn | undefined {
  if (value instanceof URL) return { [KIND]: "URL", text: value.href };
  if (value instanceof URLSearchParams) return { [KIND]: "URLSearchParams", text: String(value) };
  if (value instanceof Headers) return { [KIND]: "Headers", entries: [...value] };
  if (!(value instanceof Error || types.isNativeError(value))) return undefined;
  // Leave out a field such as an HTTP client's socket, which would make the whole of `data` fail.
  const pick = (keys: string[]) =>
    Object.fromEntries(keys.map((key) => [key, Reflect.get(value, key)]).filter(([, part]) => canSerialize(part)));
  const keys = Object.keys(value);
  const hidden = ["cause", "errors"].filter((key) => Object.hasOwn(value, key) && !keys.includes(key));
  return { [KIND]: "Error", bytes: serialize(bare(value)), name: value.name, hidden: pick(hidden), fields: pick(keys) };
}

/** An error with only its built-in class, message and stack, which V8 stores whole. */
function bare({ name, message, stack }: Error): Error {
  return Object.assign(new Error(message), { name, stack });
}

function originalOf(value: object): object | undefined {
  const standIn = value as StandIn;
  switch (standIn[KIND]) {
    case "URL":
      return new URL(standIn.text);
    case "URLSearchParams":
      return new URLSearchParams(standIn.text);
    case "Headers":
      return new Headers(standIn.entries);
    case "Error": {
      const { bytes, name, hidden, fields } = standIn;
      const error = deserialize(bytes);
      for (const [key, value] of Object.entries(hidden)) {
        Object.defineProperty(error, key, { value, writable: true, configurable: true });
      }
      return Object.assign(error, fields, error.name === name ? {} : { name });
    }
  }
}

function canSerialize(value: unknown): boolean {
  try {
    serialize(value);
    return true;
  } catch {
    return false;
  }
}

/** The objects that V8 either stores whole or refuses with an error. */
const WHOLE = [
  types.isDate,
  types.isRegExp,
  types.isAnyArrayBuffer,
  types.isArrayBufferView,
  types.isBoxedPrimitive,
  types.isPromise,
  types.isWeakMap,
  types.isWeakSet,
];
const isWhole = (value: object): boolean => WHOLE.some((test) => test(value));

const isBuiltIn = (value: object) => isWhole(value) || Array.isArray(value) || types.isMap(value) || types.isSet(value);

/** Copies deeply, keeping cycles. Where `swap` returns a new object, the copy has that one instead. */
function copyWith(data: unknown, swap: (part: object) => object | undefined): unknown {
  const copies = new Map<object, object>();
  function copy(value: unknown): unknown {
    if (typeof value !== "object" || value === null || isWhole(value)) return value;
    if (copies.has(value)) return copies.get(value);
    const result = swap(value) ?? shellOf(value);
    copies.set(value, result);

    if (result instanceof Map) for (const [key, item] of value as typeof result) result.set(copy(key), copy(item));
    else if (result instanceof Set) for (const item of value as typeof result) result.add(copy(item));
    else {
      // An error's `cause` is not enumerable.
      const keys = types.isNativeError(result) ? Object.getOwnPropertyNames(result) : Object.keys(result);
      for (const key of keys) Reflect.set(result, key, copy(Reflect.get(result, key)));
    }
    return result;
  }
  return copy(data);
}

/** An empty `Map` or `Set`, or a shallow copy, for `copyWith` to fill. */
function shellOf(value: object): object {
  // An error without a stand-in comes from stored data. It was just deserialized, so nobody shares it.
  if (types.isNativeError(value)) return value;
  if (Array.isArray(value)) return Object.assign(new Array(value.length), value);
  if (types.isMap(value)) return new Map();
  return types.isSet(value) ? new Set() : { ...value };
}
