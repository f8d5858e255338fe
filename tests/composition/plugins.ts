import { cache } from "@thenajs/cache";
import { codeMode } from "@thenajs/code-mode";
import { contextWindow } from "@thenajs/core";
import { thenaFlow } from "@thenajs/flow";
import { guard } from "@thenajs/guard";
import { memory as memoryPlugin } from "@thenajs/memory";
import { pagedResults, toolSearch } from "@thenajs/on-demand";
import { otel } from "@thenajs/otel";
import { privacy } from "@thenajs/privacy";
import { fallback, quota, rateLimit, retry, timeout } from "@thenajs/resilience";
import { skills } from "@thenajs/skills";
import { memory } from "@thenajs/store";

// Some cases take a tool away on purpose, and each of them would print the warning about a pattern with no tool.
const { emitWarning } = process;
process.emitWarning = (warning, ...details) => {
  if (details[0]?.code !== "THENA_UNMATCHED_TOOL") emitWarning(warning, ...details);
};

/**
 * The plugins that the fuzzers draw from, in a legal order. Each factory is given what the world under test decides:
 * `{ rules, spare, concurrency, timeouts, cacheStore, quotaTokens, scripted }`.
 */
export const PLUGINS = {
  otel: () => otel(),
  flow: () => thenaFlow({ port: 0 }),
  guard: ({ rules }) => guard(rules),
  fallback: ({ spare }) => fallback([spare]),
  toolSearch: () => toolSearch({ always: ["read"] }),
  skills: () => skills({ dir: new URL("../../recipes/skills", import.meta.url) }),
  pagedResults: () => pagedResults({ maxChars: 1000 }),
  codeMode: ({ scripted = [] }) => codeMode({ tools: scripted }),
  memory() {
    const facts = memoryPlugin({ store: memory(), key: () => "ada" });
    // The fact has the address that privacy must hide.
    return { ...facts, setup: () => facts.add("ada", "Writes from guest@example.com.") };
  },
  // `pnpm new-plugin` adds a plugin above this line.
  window: () => ({ name: "window", chat: contextWindow({ maxTurns: 4, notice: "Some history was dropped." }) }),
  privacy: () => privacy({ secret: "a secret that is long enough for any check" }),
  cache: ({ cacheStore }) => cache({ tools: ["read"], scope: "global", store: cacheStore }),
  retry: () => retry({ attempts: 3, tools: ["read", "mail", "nest"], baseDelayMs: 1 }),
  rateLimit: ({ concurrency }) => rateLimit({ concurrency, tools: ["*"] }),
  quota: ({ quotaTokens = 1e9 }) =>
    quota({ key: () => "tenant", maxTokens: quotaTokens, period: "month", store: memory() }),
  timeout: ({ timeouts }) => timeout(timeouts),
  // A third-party plugin, which may rewrite an allowed or approved call into a forbidden call.
  rewriter: () => ({
    name: "rewriter",
    tool(inv, next) {
      if (inv.args.n === 2) inv.args.n = 3;
      return next();
    },
  }),
};

/**
 * The plugins that may come and go between a pause and its resume. `window` and `rewriter` change a run's result, so
 * there would be no unbroken run to compare with. `flow` would start a server for each resume.
 */
export const REMOVABLE = Object.keys(PLUGINS).filter((name) => !["window", "rewriter", "flow"].includes(name));
