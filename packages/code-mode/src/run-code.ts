import { createHash } from "node:crypto";
import type { Schema, Tool, ToolSpec } from "@thenajs/core";
import { ScriptCalls } from "./calls.js";
import { notedReply } from "./notes.js";
import { report } from "./report.js";
import { type Limits, runScript } from "./sandbox.js";
import { signatureOf } from "./signatures.js";

export const RUN_CODE = "run_code";

const MAX_CODE_CHARS = 50_000;

const RULES = `Runs the body of an async JavaScript function, which can call the tools below. You see only what it returns, so \
filter and sum up in the script, and use Promise.all for calls that can run at once. A call gives the tool's JSON value \
or text, and throws if the tool fails or is denied. There are no imports, timers, files, network or console.`;

export const describeRunCode = (tools: ToolSpec[]) =>
  `${RULES}\n\ndeclare const tools: {\n${tools.map(signatureOf).join("\n")}\n};`;

const json = () => ({ type: "object", properties: { code: { type: "string" } }, required: ["code"] });

function validate(value: unknown) {
  const { code } = Object(value);
  if (typeof code === "string" && code.length <= MAX_CODE_CHARS) return { value: { code } };
  return { issues: [{ path: ["code"], message: `expected a string of at most ${MAX_CODE_CHARS} characters` }] };
}

const schema: Schema<{ code: string }> = {
  "~standard": { version: 1, vendor: "thena", validate, jsonSchema: { input: json, output: json } },
};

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
    const setting = { names: allowed.map(({ name }) => name), at, seed: [0, 4, 8, 12].map((n) => seed.readInt32LE(n)) };
    const ending = await runScript(code, setting, calls, limits, ctx.signal);
    const made = await calls.settled();
    ctx.meta({ scriptCalls: made.length });
    return report(ending, made);
  },
});
