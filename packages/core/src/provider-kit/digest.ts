import { hashOf } from "../checks/hash.js";

/**
 * A short hash of JSON values, which does not reveal them. It is part of stored cache keys and `providerData`, so its
 * output must never change.
 */
export function digest(...values: unknown[]): string {
  return hashOf(JSON.stringify(values));
}
