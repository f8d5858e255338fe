import {
  type ChatInvocation,
  checkOptions,
  is,
  isProvider,
  messageOf,
  type Provider,
  ProviderError,
  RunInterrupt,
  type ThenaPlugin,
} from "@thenajs/core";
import { isRetryable } from "./backoff.js";
import { circuitBreaker } from "./circuit-breaker.js";

export interface FallbackOptions {
  /**
   * The circuit breaker: after this many `retryable` failures in a row, a provider rests, and is tried last. 3 by
   * default.
   */
  restAfter?: number;
  /** How long a provider rests. 30,000 by default. */
  restMs?: number;
}

interface Failure {
  provider: Provider;
  error: unknown;
}

const labelOf = ({ name, model }: Provider) => `${name}/${model}`;
const describe = (failures: Failure[]) =>
  failures.map(({ provider, error }) => `${labelOf(provider)}: ${messageOf(error)}`).join("; ");

/**
 * Tries these providers in turn when the agent's own provider fails before it has streamed any text.
 *
 * @example
 * await app.use(fallback([anthropic({ model: "claude-haiku-4-5" })]));
 */
export function fallback(providers: readonly Provider[], options: FallbackOptions = {}): ThenaPlugin {
  checkOptions("fallback()", { providers }, { providers: is.required(is.list(isProvider)) });
  checkOptions("fallback()", options, { restAfter: is.positiveCount, restMs: is.delay });
  if (providers.length === 0) throw new TypeError("fallback() got no providers. Give it at least one to fall back on.");
  const breaker = circuitBreaker(options.restAfter ?? 3, options.restMs ?? 30_000);

  /** The order in which to try the providers. Resting ones come last, because trying them is better than giving up. */
  function* inTurn(own: Provider): Generator<Provider> {
    const resting: Provider[] = [];
    for (const provider of new Set([own, ...providers])) {
      if (breaker.admits(provider)) yield provider;
      else resting.push(provider);
    }
    yield* resting;
  }

  return {
    name: "fallback",
    async chat(inv, next) {
      const failures: Failure[] = [];
      for (const provider of inTurn(inv.provider)) {
        if (provider !== inv.provider) inv.meta({ fallback: labelOf(provider) });
        else if (failures.length) inv.meta({ fallback: false });
        const callsBefore = inv.providerCalls.length;
        const newCalls = () => inv.providerCalls.slice(callsBefore);
        try {
          const turn = await inv.attempt(next, { provider });
          // A cache hit calls no provider, so it does not show that the provider has recovered.
          if (newCalls().some(({ status }) => status === "answered")) breaker.answered(provider);
          return turn;
        } catch (error) {
          if (!isProviderFailure(inv, error)) throw error;
          if (newCalls().length > 0 && isRetryable(error)) breaker.failed(provider);
          // Streamed text cannot be taken back, so a second answer must not follow it.
          if (inv.streamed) throw error;
          failures.push({ provider, error });
          inv.meta({ fallbackErrors: describe(failures) });
        } finally {
          if (newCalls().length === 0) breaker.notAsked(provider);
        }
      }
      throw allFailed(failures);
    },
  };
}

/** Any other error must end the run. Otherwise a fallback would get around a layer that threw to refuse the call. */
function isProviderFailure(inv: ChatInvocation, error: unknown): boolean {
  if (error instanceof RunInterrupt || inv.signal.aborted) return false;
  return (
    error instanceof ProviderError || inv.providerCalls.some((call) => call.status === "threw" && call.error === error)
  );
}

/** One error for all the failures. It is retryable if any of them was, after the shortest wait that those ask for. */
function allFailed(failures: Failure[]): unknown {
  const errors = failures.map(({ error }) => error);
  if (errors.length === 1) return errors[0];
  const waits = errors.filter(isRetryable).map(({ retryAfterMs }) => Number(retryAfterMs) || 0);
  const last = errors.at(-1);
  // A provider may throw anything, and the errors of most SDKs have a `status` too.
  const { status }: Partial<ProviderError> = Object(last);
  return new ProviderError(`Every provider failed. ${describe(failures)}`, {
    status,
    code: last instanceof ProviderError ? last.code : undefined,
    retryable: waits.length > 0,
    retryAfterMs: (waits.length > 0 && Math.min(...waits)) || undefined,
    cause: new AggregateError(errors),
  });
}
