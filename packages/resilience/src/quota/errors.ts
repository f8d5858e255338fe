import { RunInterrupt } from "@thenajs/core";
import { brand } from "@thenajs/core/plugin";
import { reasonOf } from "../redis.js";

/** A key has used up its `quota()`. */
export class QuotaExceeded extends RunInterrupt {
  override readonly name = "QuotaExceeded";
  readonly key: string;
  /** The option that was reached. */
  readonly limit: "maxCostUsd" | "maxTokens";
  /** When the period ends. */
  readonly resetsAt: Date;

  constructor(key: string, limit: "maxCostUsd" | "maxTokens", resetsAt: Date) {
    super(`The quota of ${JSON.stringify(key)} is used up (${limit}). It starts again at ${resetsAt.toISOString()}.`);
    this.key = key;
    this.limit = limit;
    this.resetsAt = resetsAt;
  }
}
brand(QuotaExceeded, "thena.QuotaExceeded");

/** `quota()` could not read or write its totals, because its store failed. */
export class QuotaUnavailable extends Error {
  override readonly name = "QuotaUnavailable";
}
brand(QuotaUnavailable, "thena.QuotaUnavailable");

export function storeRefusal(cause: unknown): QuotaUnavailable {
  const message = `quota() cannot reach its totals (${reasonOf(cause)}).`;
  // The default store is a folder, which a serverless host or a locked-down container never lets it write.
  const cure = ["EROFS", "EACCES"].includes(Object(cause).code)
    ? 'Give quota() a "store" that it can write, such as postgres(), redis() or memory().'
    : "Model calls are refused until its store is back.";
  return new QuotaUnavailable(`${message} ${cure}`, { cause });
}
