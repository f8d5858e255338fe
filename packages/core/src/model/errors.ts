/**
 * Makes `instanceof` hold across two copies of core (ESM and CJS), by a registered symbol on the prototype.
 * Subclasses that were not branded keep the usual meaning.
 */
function brand(kind: abstract new (...args: never[]) => Error, name: string): void {
  const mark = markOf(name);
  Object.defineProperties(kind.prototype, { name: { value: name, writable: true }, [mark]: { value: true } });
  Object.defineProperty(kind, Symbol.hasInstance, {
    value(this: unknown, value: Record<symbol, unknown> | undefined) {
      return this === kind ? value?.[mark] === true : Function.prototype[Symbol.hasInstance].call(this, value);
    },
  });
}

const markOf = (name: string) => Symbol.for(`thena.${name}`);

export interface ProviderErrorOptions {
  status?: number | undefined;
  retryable?: boolean | undefined;
  retryAfterMs?: number | undefined;
  cause?: unknown;
}

/** A model call failed. `retryable` says whether the same request may pass later. */
export class ProviderError extends Error {
  readonly status: number | undefined;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: ProviderErrorOptions = {}) {
    super(message, options);
    this.status = options.status;
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** Thrown by a tool to fail the run, where any other throw would become an error result for the model. */
export class FatalToolError extends Error {}

/** Ends a run once the calls under way have finished. It sticks to its run, whoever catches it. */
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

brand(ProviderError, "ProviderError");
brand(FatalToolError, "FatalToolError");
brand(RunInterrupt, "RunInterrupt");
brand(BudgetExceededError, "BudgetExceededError");
brand(LimitError, "LimitError");

/** The same error for the caller of a nested run, to whom that run's own budget is no interrupt. */
export function asOrdinaryError({ limit, message }: BudgetExceededError): BudgetExceededError {
  return Object.defineProperty(new BudgetExceededError(limit, message), markOf("RunInterrupt"), { value: false });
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
