import { inspect } from "node:util";

/** Options under which `inspect` leaves nothing out. */
export const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null };

export function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Equal for equal arguments, whatever their key order. Not JSON, as a schema's transform may give a Set or a URL. */
export function fingerprint(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(fingerprint)}]`;
  // A Buffer's own inspection stops at 50 bytes.
  if (!isPlain(value)) return inspect(value, { ...IN_FULL, customInspect: !ArrayBuffer.isView(value) });
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${fingerprint(value[key])}`)}}`;
}

/** The arguments as they are now, for someone who may keep them. Instances of classes are shared. */
export function snapshot<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshot) as T;
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)])) as T;
}
