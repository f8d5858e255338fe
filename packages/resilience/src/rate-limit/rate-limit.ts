import { checkOptions, is, type RunContext, type Untyped } from "@thenajs/core";
import { plainTool } from "@thenajs/core/plugin";
import { estimateTokens } from "../estimate.js";
import { asKey, listedIn, type Plugin } from "../plugin.js";
import { connectionTo, isRedis, type RedisClient, type RedisStore, redisStore, sharedByApps } from "../redis.js";
import { RateLimitError, redisRefusal } from "./error.js";
import { createPool } from "./pool.js";

export interface RateLimitOptions<Data = Untyped> {
  requestsPerMinute?: number;
  /** The most tokens a minute, counting the prompts and completions of model calls. */
  tokensPerMinute?: number;
  /** The most calls that run at once. */
  concurrency?: number;
  /** Name patterns of the tools to limit. They share one pool, separate from that of model calls. None by default. */
  tools?: readonly string[];
  /** `false` exempts model calls, so that only tools are limited. */
  chat?: boolean;
  /** Runs with different keys, such as tenants, are limited separately. By default all runs share the limits. */
  key?(run: RunContext<Data>): string | number;
  /** A Redis URL or an ioredis client, to share the limits between processes. */
  redis?: string | RedisClient;
  /** The prefix of the keys in Redis. Plugins with the same prefix, limits and tools share their counts. */
  prefix?: string;
  /** A call that would wait longer than this is refused. By default a call waits as long as it takes. */
  maxWaitMs?: number;
}

/**
 * Limits the rate and the concurrency of calls. A call over a limit waits, first come, first served.
 *
 * @example
 * await app.use(rateLimit({ requestsPerMinute: 500, concurrency: 20, key: (run) => run.data.tenant }));
 */
export function rateLimit<Data = Untyped>(options: RateLimitOptions<Data>): Plugin<Data> {
  checkRateLimitOptions(options);
  const { requestsPerMinute, tokensPerMinute, concurrency, tools = [], redis, prefix = "thena:rateLimit" } = options;
  // The limits are part of the Redis keys, so that plugins with different limits do not count each other's calls.
  const name = `${prefix}:v1:${[requestsPerMinute, tokensPerMinute, concurrency].join("/")}`;
  const poolsOn = (store: RedisStore | undefined) => ({
    chat: createPool(options, `${name}:chat`, store),
    tools: createPool({ ...options, tokensPerMinute: undefined }, `${name}:tools(${tools})`, store),
  });
  let pools: ReturnType<typeof poolsOn>;
  if (typeof redis !== "string") pools = poolsOn(redis && redisStore(redis, connectionTo(redis), redisRefusal));
  const isListed = listedIn(tools);

  const keyOf = (run: RunContext<Data>) => asKey(options.key ? options.key(run) : "", "rateLimit()");

  const plugin: Plugin<Data> = { name: "rateLimit" };

  if (typeof redis === "string") {
    const connection = connectionTo(redis);
    let opened: RedisClient | undefined;
    const { open, close } = sharedByApps(async () => {
      const client = await connection.client();
      if (client !== opened) pools = poolsOn(redisStore(client, connection, redisRefusal));
      opened = client;
    }, connection.close);
    plugin.setup = open;
    plugin.dispose = close;
  }

  if (options.chat !== false) {
    plugin.chat = (inv, next) => {
      const tokens = tokensPerMinute ? estimateTokens(inv) : 0;
      return pools.chat.run({ inv, key: keyOf(inv.run), tokens }, async (charge) => {
        const turn = await next();
        const { promptTokens, completionTokens = 0 } = turn.usage ?? {};
        if (promptTokens !== undefined) charge?.settle(promptTokens + completionTokens);
        return turn;
      });
    };
  }

  if (tools.length > 0) {
    plugin.tool = plainTool<Data>(async (inv, next) => {
      // A resume must be back inside all of its paused tools at once. Two that shared the slots could wait for ever.
      if (!isListed(inv) || inv.reentered) return next();
      let admitted = false;
      try {
        return await pools.tools.run({ inv, key: keyOf(inv.run), tokens: 0 }, () => {
          admitted = true;
          return next();
        });
      } catch (error) {
        // Once the call is admitted, a RateLimitError comes from an inner layer, and the tool may have run.
        if (admitted || !(error instanceof RateLimitError) || error.reason !== "maxWaitMs") throw error;
        inv.meta({ rateLimited: true });
        return { content: `Tool "${inv.name}" is over its rate limit, and did not run.`, isError: true, error };
      }
    });
  }
  return plugin;
}

function checkRateLimitOptions(options: RateLimitOptions): void {
  checkOptions("rateLimit()", options, {
    requestsPerMinute: is.positiveCount,
    tokensPerMinute: is.positiveCount,
    concurrency: is.positiveCount,
    tools: is.list(is.text),
    chat: is.boolean,
    key: is.function,
    redis: isRedis,
    prefix: is.text,
    maxWaitMs: is.delay,
  });
  const { requestsPerMinute, tokensPerMinute, concurrency, tools, chat = true } = options;
  const problem = (text: string) => new TypeError(`rateLimit() ${text}`);
  if (!requestsPerMinute && !tokensPerMinute && !concurrency) {
    throw problem('has no limit. Give it "requestsPerMinute", "tokensPerMinute" or "concurrency".');
  }
  if (tools?.length && !requestsPerMinute && !concurrency) {
    throw problem('has no limit for "tools", which spend no tokens. Add "requestsPerMinute" or "concurrency".');
  }
  if (!chat && (tokensPerMinute || !tools?.length)) {
    throw problem('with "chat: false" limits tools alone. List them in "tools", and leave out "tokensPerMinute".');
  }
}
