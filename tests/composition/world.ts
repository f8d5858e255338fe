import { setImmediate as tick } from "node:timers/promises";
import { Agent, FatalToolError, loop, ProviderError, parallel, Thena, tool, Workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { z } from "zod";
import { PLUGINS } from "./plugins.js";

export const ADDRESS = "guest@example.com";
export const MAIL_LIMIT = 2;
const SCRIPTED = ["read", "write", "secret", "pay", "mail", "nest"];
export const isApproved = (args) => args.n % 2 === 0;

/** Builds the app for a drawn scenario. `seen` records what the providers, tools and approver really did. */
export async function buildWorld(drawn, dir) {
  const seen = { requests: [], tokens: 0, executed: [], approvals: [], installed: [] };
  const has = (name) => seen.installed.includes(name);

  function callsOf(round) {
    const calls = round?.map(({ id, name, n }) => ({
      id,
      name,
      arguments: { n, query: "pay", fact: ADDRESS, name: "refunds" },
    }));
    if (!calls || !drawn.writesScripts || !has("codeMode")) return calls;
    const made = calls.map(({ name, arguments: { n } }) => `(async () => tools.${name}({ n: ${n} }))().catch(String)`);
    return [{ id: calls[0].id, name: "run_code", arguments: { code: `return Promise.all([${made}])` } }];
  }

  async function injectFault(events, index, signal) {
    const { fault = "", ticks = 0 } = events[index] ?? {};
    // A drawn delay, which shuffles the order in which concurrent calls finish.
    for (let n = 0; n < ticks; n++) await tick();
    // A hang ignores the abort signal, so only timeout() can end it. Without that plugin the fault is skipped.
    if (fault === "hang" && has("timeout") && !drawn.writesScripts) await new Promise(() => {});
    signal.throwIfAborted();
    return fault;
  }

  const providerOf = (model, script) => {
    const rounds = [...script];
    return {
      name: "drawn",
      model,
      async chat({ messages, signal, onToken }) {
        const serial = seen.requests.push([...messages]);
        const fault = await injectFault(drawn.chats, serial - 1, signal);
        if (fault === "busy" || fault === "refused") throw new ProviderError(fault, { retryable: fault === "busy" });
        onToken?.(`<${serial}`);
        if (fault === "midStream") throw new ProviderError(fault, { retryable: true });
        onToken?.(">");
        const toolCalls = callsOf(rounds.shift());
        seen.tokens += serial;
        return { assistant: { role: "assistant", content: `<${serial}>`, toolCalls }, usage: { promptTokens: serial } };
      },
    };
  };

  const toolOf = (name, annotations, work = (_ctx) => name) =>
    tool({
      name,
      description: name,
      schema: z.object({ n: z.number() }),
      annotations,
      async execute(args, ctx) {
        const index = seen.executed.push({ name, path: ctx.path, args: { ...args } }) - 1;
        const fault = await injectFault(drawn.tools, index, ctx.signal);
        if (fault === "fatal") throw new FatalToolError(fault);
        if (fault === "busy" || fault === "throws")
          throw Object.assign(new Error(fault), { retryable: fault === "busy" });
        return work(ctx);
      },
    });
  const tools = [
    // Long enough to be paged, with a value to hide.
    toolOf("read", { readOnly: true }, () => `${ADDRESS} `.repeat(60)),
    ...["write", "secret", "pay", "mail"].map((name) => toolOf(name, {})),
  ];
  const Helper = Agent({ provider: providerOf("helper", drawn.nestedScript), prompt: "Help.", tools })(class Helper {});
  const nest = toolOf("nest", { idempotent: true }, (ctx) => ctx.runWorkflow(Helper, { prompt: "Help me." }));

  let names = 0;
  const flowOf = (steps) => Workflow({ name: `Flow${names++}`, steps: steps.map(stepOf) })(class {});
  function stepOf({ kind, steps, script, serial }) {
    if (kind === "parallel") return parallel(steps.map(stepOf));
    if (kind === "loop") return loop({ steps: steps.map(stepOf), until: () => false, maxIterations: 2 });
    if (kind === "workflow") return flowOf(steps);
    if (kind === "nested") {
      const flows = steps.map((step) => flowOf([step]));
      return (ctx) => Promise.all(flows.map((flow) => ctx.runWorkflow(flow, { prompt: "Part." })));
    }
    const name = `Agent${names++}`;
    const options = {
      provider: providerOf(name, script),
      tools: [...tools, nest],
      toolConcurrency: serial ? 1 : undefined,
    };
    return Agent({ name, prompt: "Work.", maxRounds: 6, ...options })(class {});
  }

  const journal = drawn.durable ? durable({ dir }) : undefined;
  const decide = async ({ path, args }) => {
    await tick();
    return isApproved(args) && seen.approvals.push({ path, args: { ...args } }) > 0;
  };
  const park = async (question) => {
    const decision = await journal.approver(question);
    if (decision.approved ?? decision) seen.approvals.push({ path: question.path, args: { ...question.args } });
    return decision;
  };
  const given = {
    rules: {
      deny: ["secret", { tool: "write", when: ({ args }) => args.n === 3 }],
      ask: ["pay"],
      approve: journal ? park : decide,
      limits: { mail: MAIL_LIMIT },
    },
    spare: providerOf("spare", []),
    concurrency: drawn.concurrency,
    quotaTokens: drawn.quotaTokens,
    timeouts: { chatMs: 40, toolMs: drawn.writesScripts ? 60_000 : 60 },
    scripted: drawn.writesScripts ? SCRIPTED : [],
  };

  const app = Thena.create(flowOf(drawn.steps));
  if (journal) await app.use(journal);
  for (const name of drawn.plugins) {
    try {
      await app.use(PLUGINS[name](given));
      seen.installed.push(name);
    } catch (error) {
      if (!/must come before/.test(error.message)) throw error;
    }
  }
  return { app, journal, seen, has };
}
