import { brand } from "./brand.js";
import type { Usage } from "./provider.js";

/** The failures of a model call that a plugin can act on. */
export type ProviderErrorCode =
  | "context_overflow"
  | "rate_limit"
  | "out_of_credit"
  | "authentication"
  | "overloaded"
  | "unreadable_file"
  | "content_filter";

export interface ProviderErrorOptions {
  code?: ProviderErrorCode | undefined;
  /** What the server billed for a reply that could not be used. It is charged to the budget. */
  usage?: Usage | undefined;
  status?: number | undefined;
  retryable?: boolean | undefined;
  retryAfterMs?: number | undefined;
  cause?: unknown;
}

/** A model call failed. `retryable` says whether the same request may pass later. */
export class ProviderError extends Error {
  readonly code: ProviderErrorCode | undefined;
  readonly usage: Usage | undefined;
  readonly status: number | undefined;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: ProviderErrorOptions = {}) {
    super(message, options);
    this.code = options.code;
    this.usage = options.usage;
    this.status = options.status;
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** Thrown by a tool to fail the run, where any other throw would become an error result for the model. */
export class FatalToolError extends Error {}

/** Ends a run once the calls under way have finished. The run ends even if a layer or a tool catches it. */
export class RunInterrupt extends Error {}

export type BudgetLimit = "maxChatCalls" | "maxToolCalls" | "maxTokens" | "maxCostUsd" | "maxDurationMs" | "maxRounds";

export class BudgetExceededError extends RunInterrupt {
  /** The option that was reached. */
  readonly limit: BudgetLimit;

  constructor(limit: BudgetLimit, message: string) {
    super(message);
    this.limit = limit;
  }
}

/** Something was past one of the app's `limits`. */
export class LimitError extends Error {
  /** The key of `limits` that raises it. */
  readonly limit: string;

  constructor(limit: string, value: number, what: string) {
    super(`${what} is over the limit of ${value}. To allow it, raise limits.${limit} in Thena.create().`);
    this.limit = limit;
  }
}

brand(ProviderError, "thena.ProviderError");
brand(FatalToolError, "thena.FatalToolError");
brand(RunInterrupt, "thena.RunInterrupt");
brand(BudgetExceededError, "thena.BudgetExceededError");
brand(LimitError, "thena.LimitError");

/** Whether what a tool threw must end the run. Any other error becomes a result that the model can work around. */
export function endsRun(error: unknown): boolean {
  // If `maxDepth` were an error result, the model at every level could try again, which is exponential work.
  const tooDeep = error instanceof LimitError && error.limit === "maxDepth";
  return error instanceof FatalToolError || error instanceof RunInterrupt || tooDeep;
}

/** A copy that is not `instanceof RunInterrupt`, so that the caller of a nested run can catch it and carry on. */
export function asOrdinaryError({ limit, message }: BudgetExceededError): BudgetExceededError {
  return Object.defineProperty(new BudgetExceededError(limit, message), Symbol.for("thena.RunInterrupt"), {
    value: false,
  });
}

/** The `code` of an error that core throws and that has no class of its own. Unlike a message, a code never changes. */
export type ErrorCode = "app_disposed" | "next_called_twice" | "next_wrapped" | "empty_answer" | "invalid_answer";

const CODE = Symbol.for("thena.code");

export function withCode<E extends Error>(code: ErrorCode, error: E): E {
  // A DOMException keeps the number that is its `code`, so `hasCode` reads the symbol.
  return Object.defineProperty("code" in error ? error : Object.assign(error, { code }), CODE, { value: code });
}

/** Whether something that was thrown is core's error with this code. */
export function hasCode(error: unknown, code: ErrorCode): boolean {
  return Object(error)[CODE] === code;
}

/** The text of anything that can be thrown. */
export function messageOf(error: unknown): string {
  try {
    const message = (error as Error | undefined)?.message;
    if (typeof message === "string") return message || String(error);
    return typeof error === "object" ? JSON.stringify(error) : String(error);
  } catch {
    return "A value that cannot be shown was thrown.";
  }
}
