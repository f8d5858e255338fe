import {
  BudgetExceededError,
  type ChatMiddleware,
  type ChatTurn,
  matchTools,
  type PlainToolMiddleware,
  RunInterrupt,
  type ThenaPlugin,
  type Tool,
  type ToolInvocation,
  type ToolOutput,
  type Untyped,
} from "@thenajs/core";
import { parentPaths, plainTool, unmatchedPatterns } from "@thenajs/core/plugin";
import { decode, encode, isCacheableOutput, isCacheableTurn, isToolOutput, isTurn } from "./entry.js";
import { chatKey, toolKeys } from "./key.js";
import { type CacheOptions, checkCacheOptions } from "./options.js";
import { scopeNames } from "./scope.js";
import { type Leadership, singleFlight } from "./single-flight.js";
import { inMemory, inStore } from "./storage.js";

export interface CacheStats {
  hits: number;
  misses: number;
  savedTokens: number;
  savedCostUsd: number;
}

export interface CachePlugin<Data = Untyped> extends ThenaPlugin<Data> {
  tool?: PlainToolMiddleware<Data>;
  /** The totals since the plugin was created. `clear()` does not reset them. */
  stats(): CacheStats;
  /** Stops this plugin from serving any entry that was stored before now. */
  clear(): Promise<void>;
}

/** What `serve` needs to know about a model call or a tool call. */
interface Call<Result> {
  key: string;
  inv: Pick<ToolInvocation, "meta" | "replaced">;
  next(): Promise<Result>;
  /** Checks the shape of a result, because a store may hold anything. */
  isResult(value: unknown): value is Result;
  isCacheable(result: Result): boolean | Promise<boolean>;
  encode(result: Result): string | undefined;
  /** The run has asked for a new answer, which then replaces the entry. */
  isRefresh?: boolean;
  /** Set if this call was a follower: the entry that its leader shared. See single-flight.ts. */
  shared?: string;
  /** Set if this call is a leader, which equal calls may be waiting for. */
  lead?: Leadership;
}

/**
 * Answers a repeated model call, or a repeated run of a listed tool, from memory or from a store.
 *
 * @example
 * await app.use(cache({ ttlMs: 3_600_000, tools: ["search"], scope: (run) => run.data.tenant }));
 */
export function cache<Data = Untyped>(options: CacheOptions<Data> = {}): CachePlugin<Data> {
  checkCacheOptions(options);
  const { chat = true, tools, store, ttlMs } = options;
  const storage = store ? inStore(store, ttlMs) : inMemory(options.maxEntries, options.maxBytes);
  const scopeOf = scopeNames(options.scope);
  const toolKey = toolKeys();
  const patterns = typeof tools === "function" ? [] : (tools ?? []);
  const unmatched = unmatchedPatterns(
    "cache()",
    patterns.map((pattern, index) => ({ option: `tools[${index}]`, pattern })),
  );
  const totals: CacheStats = { hits: 0, misses: 0, savedTokens: 0, savedCostUsd: 0 };
  // clear() starts a new generation, so that later calls do not wait for, or reuse, a call that began before it.
  let generation = { start: 0, join: singleFlight() };

  const isFresh = (storedAt: number) => storedAt >= generation.start && Date.now() - storedAt < (ttlMs ?? Infinity);

  async function serve<Result>(call: Call<Result>): Promise<Result> {
    const { key, inv, lead } = call;
    const startedIn = generation;
    const onFailure = (cacheError: string) => inv.meta({ cacheError });

    const found = call.shared ?? (call.isRefresh ? undefined : await storage.get(key, onFailure));
    const entry = decode(found);
    const isCurrent = found && entry && (call.shared || isFresh(entry.storedAt));
    if (isCurrent && call.isResult(entry.result) && (await call.isCacheable(entry.result))) {
      const { savedTokens, savedCostUsd } = entry;
      lead?.share(found);
      totals.hits++;
      totals.savedTokens += savedTokens;
      totals.savedCostUsd += savedCostUsd;
      inv.meta({ cacheHit: true, savedTokens, savedCostUsd });
      return entry.result;
    }

    totals.misses++;
    inv.meta({ cacheHit: false });
    const result = await call.next();
    // A result from a layer's `beforeExecute`, such as a guard's refusal, holds for this call only.
    // A result whose call began before clear() may be stale. Neither is stored.
    if (inv.replaced || generation !== startedIn) return result;
    const text = call.isResult(result) && (await call.isCacheable(result)) && call.encode(result);
    if (text) {
      lead?.share(text);
      storage.set(key, text, onFailure);
    } else lead?.fail();
    return result;
  }

  const cacheChat: ChatMiddleware<Data> = async (inv, next) => {
    unmatched.seeRequest(inv);
    const key = (typeof chat === "function" ? await chat(inv) : chat) && chatKey(inv, scopeOf(inv.run));
    if (!key) return next();
    const { output } = inv;
    const isRefresh = inv.run.tags?.cache === "refresh";
    const { shared, lead } = isRefresh ? { shared: undefined, lead: undefined } : await generation.join(key, inv);
    try {
      return await serve({
        isRefresh,
        key,
        inv,
        next,
        shared,
        lead,
        isResult: isTurn,
        isCacheable: (turn) => isCacheableTurn(turn, output),
        encode: encodeTurn,
      });
    } catch (error) {
      // These errors do not mean that the provider is failing, so `end()` makes a follower the new leader.
      // BudgetExceededError is listed because it is not a RunInterrupt when a nested run spends its own budget.
      const concernsOnlyThisRun =
        error instanceof RunInterrupt || error instanceof BudgetExceededError || inv.signal.aborted;
      if (!concernsOnlyThisRun) lead?.fail();
      throw error;
    } finally {
      lead?.end();
    }
  };

  const isListed = typeof tools === "function" ? tools : byName(patterns);

  /** For each run, the paths of the tool calls that have had a tool call nested in them. */
  const callers = new WeakMap<object, Set<string>>();

  const cacheTool = plainTool<Data>(async (inv, next) => {
    unmatched.seeCall(inv.tool.name);
    const outer = parentPaths(inv.path).filter((path) => path.includes("/tool:"));
    for (const path of outer) callers.set(inv.run, (callers.get(inv.run) ?? new Set<string>()).add(path));
    const key = mayBeCached(inv.tool) && (await isListed(inv)) && toolKey(inv, scopeOf(inv.run));
    // The nested calls of a tool that a resume enters again are replayed, and so never come here.
    if (!key || inv.reentered) return next();
    // A hit gives only the result. It would hide nested calls from a guard, and would leave out what else the tool did.
    const sideEffects = () => JSON.stringify([inv.emitted?.length, inv.run.state.memory]);
    const before = sideEffects();
    const isOnlyItsResult = () => sideEffects() === before && !callers.get(inv.run)?.has(inv.path);
    return serve<ToolOutput | string>({
      key,
      inv,
      next,
      isResult: isToolOutput,
      isCacheable: (output) => isCacheableOutput(output) && isOnlyItsResult(),
      encode,
    });
  });

  return {
    name: "cache",
    // Before fallback, the cache would store a backup model's turn under the first model's key.
    // Before guard, a cached tool result would be served without the guard checking the call.
    after: tools ? ["fallback", "guard"] : ["fallback"],
    ...((chat || patterns.length > 0) && { chat: cacheChat }),
    ...(tools && { tool: cacheTool }),
    ...(patterns.length > 0 && { provideTools: unmatched.seeAgent }),
    stats: () => ({ ...totals }),
    async clear() {
      generation = { start: Date.now(), join: singleFlight() };
      await storage.clear();
    },
    dispose: () => storage.dispose?.(),
  };
}

/**
 * A hit on a sub-agent, which is `reentrant`, would skip the effects and the guards of its nested calls. Those calls
 * are cached one by one instead.
 */
const mayBeCached = ({ cacheable, annotations }: Tool) => cacheable !== false && !annotations?.reentrant;

/** Stores the turn without its `usage`, so that a hit costs no budget. The usage becomes the entry's savings. */
const encodeTurn = ({ assistant, finishReason, usage }: ChatTurn) => encode({ assistant, finishReason }, usage);

/** Matches `inv.tool.name`, not `inv.name`: an outer layer may have swapped the tool that the model called. */
function byName(patterns: readonly string[]) {
  const matches = matchTools(patterns);
  return (inv: ToolInvocation) => matches(inv.tool.name);
}
