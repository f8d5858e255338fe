import { maskSecrets } from "@thenajs/core";

/** Masks the secrets in a JSON value. A secret may be known only by its key, so each value is judged with its key. */
export function masked(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) return value.map((part) => masked(part, key));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, masked(part, name)]));
  }
  if (typeof value === "string" && maskSecrets(value) !== value) return maskSecrets(value);
  const labelled = JSON.stringify({ [key]: value });
  return maskSecrets(labelled) === labelled ? value : "[redacted]";
}
