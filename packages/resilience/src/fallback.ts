import {
  type ChatInvocation,
  type ChatTurn,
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
import { createHealth } from "./health.js";
import { watchStream } from "./stream.js";

export interface FallbackOptions {
  /** How many `retryable` failures in a row put a provider to rest. 3 by default. */
  restAfter?: number;
  /** How long it rests. 30,000 by default. */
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
 * Tries these providers in turn when the agent's own fails before it has streamed anything.
 *
 * @example
 * await app.use(fallback([anthropic({ model: "claude-haiku-4-5" })]));
 */
export function fallback(providers: readonly Provider[], options: FallbackOptions = {}): ThenaPlugin {
  checkOptions("fallback()", { providers }, { providers: is.required(is.list(isProvider)) });
  checkOptions("fallback()", options, { restAfter: is.positiveCount, restMs: is.delay });
  if (providers.length === 0) throw new TypeError("fallback() got no providers. Give it at least one to fall back on.");
  const health = createHealth(options.restAfter ?? 3, options.restMs ?? 30_000);

  /** Those that rest come last: a slim chance beats none. */
  function* inTurn(own: Provider): Generator<Provider> {
    const resting: Provider[] = [];
    for (const provider of new Set([own, ...providers])) {
      if (health.admits(provider)) yield provider;
      else resting.push(provider);
    }
    yield* resting;
  }

  return {
    name: "fallback",
    async chat(inv, next) {
      const failures: Failure[] = [];
      const calls = watchProviders(inv);
      const stream = watchStream(inv);
      for (const provider of inTurn(inv.provider)) {
        if (provider !== inv.provider) inv.meta({ fallback: labelOf(provider) });
        else if (failures.length) inv.meta({ fallback: false });
        calls.asked = calls.answered = false;
        try {
          const turn = await inv.attempt(next, { provider, onToken: stream.onToken });
          // An answer from a cache says nothing of the provider.
          if (calls.answered) health.answered(provider);
          return turn;
        } catch (error) {
          const isFailure = error instanceof ProviderError || calls.thrown.has(error);
          if (!isFailure || error instanceof RunInterrupt || inv.signal.aborted) throw error;
          if (calls.asked && isRetryable(error)) health.failed(provider);
          if (stream.started) throw error;
          failures.push({ provider, error });
          inv.meta({ fallbackErrors: describe(failures) });
        } finally {
          if (!calls.asked) health.notAsked(provider);
        }
      }
      throw allFailed(failures);
    },
  };
}

/** Tells what a provider did from what a layer did: a layer's own throw must end the run, not be got around. */
function watchProviders(inv: ChatInvocation) {
  const calls = { asked: false, answered: false, thrown: new Set<unknown>() };
  inv.beforeExecute((final) => {
    const { provider } = final;
    const chat: Provider["chat"] = async (request): Promise<ChatTurn> => {
      calls.asked = true;
      // Put back, for the layers that look at it on their way out.
      final.provider = provider;
      try {
        const turn = await provider.chat(request);
        calls.answered = true;
        return turn;
      } catch (error) {
        calls.thrown.add(error);
        throw error;
      }
    };
    final.provider = { name: provider.name, model: provider.model, fingerprint: provider.fingerprint, chat };
  });
  return calls;
}

/** Retryable if any of the failures was, as soon as the first of those allows. */
function allFailed(failures: Failure[]): unknown {
  const errors = failures.map(({ error }) => error);
  if (errors.length === 1) return errors[0];
  const waits = errors.filter(isRetryable).map(({ retryAfterMs }) => Number(retryAfterMs) || 0);
  return new ProviderError(`Every provider failed. ${describe(failures)}`, {
    status: (errors.at(-1) as Partial<ProviderError> | undefined)?.status,
    retryable: waits.length > 0,
    retryAfterMs: (waits.length > 0 && Math.min(...waits)) || undefined,
    cause: new AggregateError(errors),
  });
}
