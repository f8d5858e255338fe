import { checkOptions, is, matchTools, type RunContext, type ThenaPlugin, type Tool } from "@thenajs/core";
import { unmatchedPatterns } from "@thenajs/core/plugin";
import { forgetReply, noteReply } from "./notes.js";
import { describeRunCode, RUN_CODE, runCode, withEffectsIfCutOff } from "./run-code.js";

export interface CodeModeOptions {
  /** The tools that the model calls from a script, and not directly: name patterns, with `*` as the wildcard. */
  tools: readonly string[];
  /** How long a script may compute. Waiting for tools does not count. 10 seconds by default. */
  timeoutMs?: number;
  /** 64 MiB by default. */
  memoryBytes?: number;
  /** The most tool calls of one script. 1,000 by default. */
  maxCalls?: number;
}

const MIB = 2 ** 20;

const RULES = {
  tools: is.required(is.list(is.text)),
  timeoutMs: is.rule("a number of milliseconds from 1 to 2^31 - 1", (ms) => is.delay.test(ms) && Number(ms) >= 1),
  memoryBytes: is.rule(
    "a whole number of bytes from 4 MiB to 1 GiB",
    (bytes) => is.count.test(bytes) && Number(bytes) >= 4 * MIB && Number(bytes) <= 1024 * MIB,
  ),
  maxCalls: is.positiveCount,
};

/** These work only when the model calls them: they end the agent, or their result must be in the history. */
const isForTheModel = matchTools(["transfer_to_*", "search_tools", "read_result"]);
const isScriptable = (tool: Tool) => !tool.final && !tool.pinned && !isForTheModel(tool.name);

/**
 * Lets the model write one script that calls many tools. Only what the script returns enters the history.
 *
 * @example
 * await app.use(codeMode({ tools: ["crm_*"] }));
 */
export function codeMode(options: CodeModeOptions): ThenaPlugin {
  checkOptions("codeMode()", options, RULES);
  const { timeoutMs = 10_000, memoryBytes = 64 * MIB, maxCalls = 1000 } = options;
  const matches = matchTools(options.tools);
  const unmatched = unmatchedPatterns(
    "codeMode()",
    options.tools.map((pattern) => ({ option: "tools", pattern })),
  );
  /** By run, the names of the tools that scripts are offered, for each name of an agent. */
  const scripted = new WeakMap<RunContext, Map<string, Set<string>>>();

  return {
    name: "codeMode",
    // toolSearch would hide run_code, and a script could not use memory's tools. The others must see the signatures.
    after: ["toolSearch"],
    before: ["memory", "contextWindow", "cache"],

    provideTools(starting) {
      unmatched.seeAgent(starting);
      const tools = starting.tools.filter((tool) => matches(tool.name) && isScriptable(tool));
      if (tools.length === 0) return [];
      const byAgent = scripted.get(starting.run) ?? new Map<string, Set<string>>();
      const names = new Set([...(byAgent.get(starting.agent.name) ?? []), ...tools.map(({ name }) => name)]);
      scripted.set(starting.run, byAgent.set(starting.agent.name, names));
      return [runCode(tools, { timeoutMs, memoryBytes, maxCalls })];
    },

    tool: (inv, next) => (inv.name === RUN_CODE ? withEffectsIfCutOff(inv, next) : next()),

    async chat(inv, next) {
      unmatched.seeRequest(inv);
      const names = scripted.get(inv.run)?.get(inv.agent.name);
      if (!names) return next();
      forgetReply(inv);
      type Request = Pick<typeof inv, "tools">;
      const offeredIn = ({ tools }: Request) => tools.filter(({ name }) => names.has(name));
      const described = (request: Request) =>
        request.tools.map((spec) =>
          spec.name === RUN_CODE ? { ...spec, description: describeRunCode(offeredIn(request)) } : spec,
        );
      const forced = typeof inv.toolChoice === "object" && inv.toolChoice.name;
      const isHidden = (name: string) => names.has(name) && name !== forced;

      // Until the request leaves, these tools stay in it as deferred ones. An inner layer can then still take one away
      // from this user, and the script loses it too.
      inv.tools = described(inv).map((spec) => (isHidden(spec.name) ? { ...spec, deferred: true } : spec));
      let offered: Request["tools"] | undefined;
      inv.beforeExecute((final) => {
        offered = offeredIn(final);
        final.tools = described(final).filter(({ name }) => !isHidden(name));
      });
      const turn = await next();
      if (turn.assistant.toolCalls?.some(({ name }) => name === RUN_CODE)) {
        const kept = new Set((offered ?? offeredIn(inv)).map(({ name }) => name));
        noteReply(inv, { at: Date.now(), removed: [...names].filter((name) => !kept.has(name)) });
      }
      return turn;
    },
  };
}
