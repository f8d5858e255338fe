import { checkOptions, is, type Provider, type RunContext, type ThenaPlugin, type Untyped } from "@thenajs/core";
import { files, type Store } from "@thenajs/store";
import { redis as redisAt } from "@thenajs/store/redis";
import { asKey } from "../plugin.js";
import { ANSWER_MS, isRedis, type RedisClient, sharedByApps } from "../redis.js";
import { Ledger } from "./ledger.js";
import { Meter } from "./meter.js";
import { currentPeriod } from "./period.js";
import { amountOf, spentOf } from "./totals.js";

export interface QuotaOptions<Data = Untyped> {
  /** Whose quota a run spends, such as its tenant's. */
  key(run: RunContext<Data>): string | number;
  /** The totals start again with each UTC day or month. */
  period: "day" | "month";
  /** The provider must report costs. */
  maxCostUsd?: number;
  /** Prompt and completion tokens together. */
  maxTokens?: number;
  /** Where the totals are kept. The default is `files()`. A store that you pass in is yours to close. */
  store?: Store;
  /** A Redis URL or an ioredis client. It is short for a Redis store with this `prefix`. */
  redis?: string | RedisClient;
  /** Plugins with the same store, prefix and period share their totals. */
  prefix?: string;
}

export interface QuotaUsage {
  tokens: number;
  costUsd: number;
  /** When the period ends. */
  resetsAt: Date;
}

export interface Quota<Data = Untyped> extends ThenaPlugin<Data> {
  /** What a key has spent in the current period, estimates included. It also works outside an app. */
  usage(key: string | number): Promise<QuotaUsage>;
}

/**
 * Caps what each key spends on model calls in a day or a month. A run over the cap ends with `QuotaExceeded`.
 *
 * @example
 * await app.use(quota({ key: (run) => run.data.tenant, maxCostUsd: 20, period: "month" }));
 */
export function quota<Data = Untyped>(options: QuotaOptions<Data>): Quota<Data> {
  checkQuotaOptions(options);
  const { period, maxCostUsd = Infinity, maxTokens = Infinity, redis, prefix = "thena:quota" } = options;
  const meter = new Meter();
  const own = redis ? redisAt(redis, { prefix, timeoutMs: ANSWER_MS }) : undefined;
  const ledger = new Ledger(
    options.store ?? own ?? files(),
    prefix,
    amountOf({ tokens: maxTokens, costUsd: maxCostUsd }),
  );
  const connection = own && sharedByApps(own.client, own.close);

  async function read(key: string): Promise<QuotaUsage> {
    const now = currentPeriod(period);
    return { ...spentOf(await ledger.total(key, now)), resetsAt: new Date(now.endsAt) };
  }

  return {
    name: "quota",
    setup: async () => connection?.open(),
    dispose: () => ledger.flush().finally(() => connection?.close()),

    async chat(inv, next) {
      const key = asKey(options.key(inv.run), "quota()");
      let answeredBy: Provider | undefined;
      const account = () => ledger.account(key, currentPeriod(period));
      /** The reservations of attempts that have not reached the provider. Another check may answer them, or throw. */
      const unused = new Set<() => void>();
      const releaseUnused = () => {
        for (const release of unused) release();
      };
      // This check runs for each attempt that is about to reach a provider, and never for a cache hit or a replay.
      inv.beforeExecute(async (final) => {
        // Otherwise a retry could wait for the reservation of the try before it.
        releaseUnused();
        const { provider } = final;
        const release = await account()
          .reserve(amountOf(meter.estimate(provider, final)), final.signal)
          .catch((error) => {
            if (!final.signal.aborted) inv.meta({ refusedBy: "quota" });
            throw error;
          });
        unused.add(release);

        // Meter the provider itself. `next()` gives only the last attempt's usage, and an inner layer may change that.
        final.provider = {
          ...provider,
          name: provider.name,
          model: provider.model,
          async chat(request) {
            // Other layers know a provider by its identity, so leave no trace of this wrapper.
            final.provider = provider;
            const providerCall = final.providerCalls.at(-1);
            if (providerCall) providerCall.provider = provider;
            unused.delete(release);
            const turn = await meter
              .chat(provider, request, (spent) => {
                account().charge(amountOf(spent));
                release();
              })
              .finally(release);
            answeredBy = provider;
            return turn;
          },
        };
      });
      const turn = await next().finally(releaseUnused);
      if (answeredBy && maxCostUsd < Infinity && !meter.knowsPriceOf(answeredBy)) throw noCost(answeredBy);
      return turn;
    },

    async usage(key) {
      if (typeof key !== "string" && !Number.isFinite(key)) {
        throw new TypeError(`quota(): usage() takes a key, which is a string or a number, not ${typeof key}.`);
      }
      await connection?.open();
      return read(String(key)).finally(() => connection?.close());
    },
  };
}

const noCost = ({ name, model }: Provider) =>
  new Error(
    `quota() has "maxCostUsd", but provider "${name}" reports no cost for "${model}". ` +
      'Give the provider "pricing", or cap "maxTokens" instead.',
  );

const isMethod = is.required(is.function);

function checkQuotaOptions(options: QuotaOptions): void {
  checkOptions("quota()", options, {
    key: is.required(is.function),
    period: is.required(is.oneOf("day", "month")),
    maxCostUsd: is.amount,
    maxTokens: is.count,
    store: is.thatHas("a store", { read: isMethod, write: isMethod, remove: isMethod, list: isMethod, now: isMethod }),
    redis: isRedis,
    prefix: is.text,
  });
  if (options.store && options.redis) throw new TypeError('quota() takes "store" or "redis", but not both.');
  if (options.maxCostUsd === undefined && options.maxTokens === undefined) {
    throw new TypeError('quota() has no limit. Give it "maxCostUsd", "maxTokens" or both.');
  }
}
