import { maskSecrets } from "@thenajs/core";

export const MASK = "[redacted]";

/** Makes the copy of a value that is stored in a cassette. */
export type Mask = <T>(value: T) => T;

/** Hides secrets. The copy keeps its shape and types, because a replay passes it to schemas and hooks. */
export const masked = maskingWith(maskSecrets);

export const copied = maskingWith(undefined);

type MaskText = ((text: string) => string) | undefined;

export function maskingWith(mask: MaskText): Mask {
  return (value) => copy(value, mask);
}

function hide(leaf: unknown, isSecret: boolean, mask: MaskText): unknown {
  if (typeof leaf === "string" && mask) return isSecret ? MASK : mask(leaf);
  if (!isSecret) return leaf;
  if (typeof leaf === "number") return 0;
  if (typeof leaf === "bigint") return 0n;
  return ArrayBuffer.isView(leaf) ? Buffer.from(MASK) : leaf;
}

/** Asks `mask` whether it would hide a value under this key, so that cassettes and reports agree. */
const isSecretKey = (key: unknown, mask: MaskText) =>
  typeof key === "string" && mask !== undefined && !mask(`${key}: "?"`).endsWith('"?"');

/** Copies deeply, masking each leaf. `isSecret` is true anywhere under a key such as `password`. */
function copy<T>(value: T, mask: MaskText, isSecret = false, above: unknown[] = []): T {
  if (typeof value !== "object" || value === null || value instanceof Date || ArrayBuffer.isView(value)) {
    return hide(value, isSecret, mask) as T;
  }
  if (!isSecret && (value instanceof RegExp || value instanceof ArrayBuffer)) return structuredClone(value);
  if (above.includes(value)) return "[circular]" as T;

  const within = [...above, value];
  const part = (item: unknown, key?: unknown) => copy(item, mask, isSecret || isSecretKey(key, mask), within);
  if (Array.isArray(value)) return value.map((item) => part(item)) as T;
  if (value instanceof Set) return new Set([...value].map((item) => part(item))) as T;
  if (value instanceof Map) {
    return new Map([...value].map(([key, item]) => [copy(key, mask, false, within), part(item, key)])) as T;
  }
  if (value instanceof URL) {
    const href = part(value.href) as string;
    return (URL.canParse(href) ? new URL(href) : href) as T;
  }
  if (value instanceof URLSearchParams || value instanceof Headers) {
    const pairs = [...value].map(([name, item]) => [name, part(item, name)] as [string, string]);
    return (value instanceof Headers ? new Headers(pairs) : new URLSearchParams(pairs)) as T;
  }
  // Leave an attachment's base64 `data` alone. Masking a part that looks like a secret would corrupt the file.
  const isBase64 = (name: string) => !isSecret && name === "data" && "mediaType" in value;
  const entries = Object.entries(value).map(([name, item]) => [name, isBase64(name) ? item : part(item, name)]);
  const fields = Object.fromEntries(entries);
  if (!(value instanceof Error)) return fields;
  const error = new Error(part(value.message) as string, "cause" in value ? { cause: part(value.cause) } : {});
  const errors = value instanceof AggregateError && { errors: part(value.errors) };
  // Drop the stack, whose paths would make each machine's recording differ.
  return Object.assign(error, { name: value.name }, errors, fields, { stack: undefined });
}
