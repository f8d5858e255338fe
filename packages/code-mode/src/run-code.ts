import { createHash } from "node:crypto";
import type { RunContext, Tool, ToolInvocation, ToolOutput, ToolSpec } from "@thenajs/core";
import { argumentsSchema } from "@thenajs/core/plugin";
import { type Call, ScriptCalls } from "./calls.js";
import { notedReply } from "./notes.js";
import { effectsOf, report } from "./report.js";
import { type Limits, runScript } from "./sandbox.js";
import { signatureOf } from "./signatures.js";

export const RUN_CODE = "run_code";

const MAX_CODE_CHARS = 50_000;

const RULES = `Runs the body of an async JavaScript function, which can call the tools below. You see only what it returns, so \
filter and sum up in the script, and use Promise.all for calls that can run at once. A call gives the tool's JSON value \
or text, and throws if the tool fails or is denied. There are no imports, timers, files, network or console.`;

export const describeRunCode = (tools: ToolSpec[]) =>
  `${RULES}\n\ndeclare const tools: {\n${tools.map(signatureOf).join("\n")}\n};`;

const schema = argumentsSchema<{ code: string }>({ code: { type: "string", maxLength: MAX_CODE_CHARS } });

/** Its description gets the signatures in each request, once it is known which tools the plugins have left there. */
export const runCode = (tools: Tool[], limits: Limits): Tool<{ code: string }> => ({
  name: RUN_CODE,
  description: RULES,
  schema,
  annotations: { reentrant: true },
  async execute({ code }, ctx) {
    const { at = Date.now(), removed = [] as string[] } = notedReply(ctx) ?? {};
    const seed = createHash("sha256").update(`${ctx.runId} ${ctx.path} ${at}`).digest();
    const allowed = tools.filter(({ name }) => !removed.includes(name));
    const calls = new ScriptCalls(ctx, allowed, limits.maxCalls);
    watched.get(ctx.run)?.set(ctx.path, calls.all);
    const setting = { names: allowed.map(({ name }) => name), at, seed: [0, 4, 8, 12].map((n) => seed.readInt32LE(n)) };
    const ending = await runScript(code, setting, calls, limits, ctx.signal);
    await calls.settled();
    ctx.meta({ scriptCalls: calls.all.length });
    return report(ending, calls.all);
  },
});

/** By run and path, the calls of each script that `withEffectsIfCutOff` is around. */
const watched = new WeakMap<RunContext, Map<string, Call[]>>();

/** An inner layer such as `timeout` can answer in place of a running script, and knows nothing of its calls. */
export async function withEffectsIfCutOff({ run, path }: ToolInvocation, next: () => Promise<ToolOutput>) {
  const scripts = watched.get(run) ?? new Map<string, Call[]>();
  watched.set(run, scripts.set(path, []));
  try {
    const output = await next();
    if (!output.outcomeUnknown) return output;
    return { ...output, content: [output.content, ...effectsOf(scripts.get(path) ?? [])].join("\n") };
  } finally {
    scripts.delete(path);
  }
}
