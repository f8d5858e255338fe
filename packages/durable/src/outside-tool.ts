import { checkOptions, is, type Tool, type ToolContext } from "@thenajs/core";
import type { Answer } from "./journal/answers.js";
import { resultOf } from "./journal/results.js";
import type { Terms } from "./resume/approvals.js";

export interface OutsideToolOptions<Args> extends Pick<Tool<Args>, "name" | "description" | "schema"> {
  /** How long a call waits. After that, the model is told that nobody answered in time. */
  expireAfterMs?: number | undefined;
  /** Names the event that a call waits for, so that `signal(runId, key, output)` can answer it. */
  key?(args: Args): string;
}

export interface SleepToolOptions {
  /** The longest sleep that the model may ask for. */
  maxMs: number;
}

/** Gives the stored answer to a call, or pauses the run. */
export type Ask = (name: string, args: Record<string, unknown>, ctx: ToolContext, terms: Terms) => Promise<Answer>;

// Asking again only finds the stored question, so a resume may enter these tools again.
const WAITS = { annotations: { reentrant: true }, cacheable: false };

const TEN_YEARS_MS = 3650 * 86_400_000;
const isWait = is.rule(
  "whole milliseconds, from 1 to ten years",
  (ms) => is.positiveCount.test(ms) && (ms as number) <= TEN_YEARS_MS,
);

/** `journal.tool()` */
export function outsideTool<Args>(options: OutsideToolOptions<Args>, ask: Ask): Tool<Args> {
  checkOptions("journal.tool()", options, {
    name: is.required(is.text),
    description: is.required(is.string),
    schema: is.required(is.rule("a schema", (schema) => "~standard" in Object(schema))),
    expireAfterMs: isWait,
    key: is.function,
  });
  const { expireAfterMs, key: keyFor, ...definition } = options;
  return {
    ...definition,
    ...WAITS,
    async execute(args, ctx) {
      const key = keyFor?.(args);
      if (keyFor) checkOptions(`Tool "${definition.name}"`, { key }, { key: is.required(is.text) });
      const call = { args: args as Record<string, unknown> };
      return resultOf(await ask(definition.name, call.args, ctx, { expireAfterMs, key }), call);
    },
  };
}

/** `journal.sleepTool()` */
export function sleepTool(options: SleepToolOptions, ask: Ask): Tool<{ seconds: number }> {
  checkOptions("journal.sleepTool()", options, { maxMs: is.required(isWait) });
  const maximum = options.maxMs / 1000;
  const jsonSchema = () => ({
    type: "object",
    properties: { seconds: { type: "number", minimum: 0, maximum } },
    required: ["seconds"],
    additionalProperties: false,
  });
  function validate(input: unknown) {
    const { seconds } = Object(input);
    if (is.amount.test(seconds) && seconds <= maximum) return { value: { seconds: seconds as number } };
    return { issues: [{ path: ["seconds"], message: `Expected a number from 0 to ${maximum}` }] };
  }
  return {
    name: "sleep",
    description: `Waits for a number of seconds, at most ${maximum}, and then lets you go on.`,
    schema: {
      "~standard": { version: 1, vendor: "thena", validate, jsonSchema: { input: jsonSchema, output: jsonSchema } },
    },
    ...WAITS,
    async execute({ seconds }, ctx) {
      const answer = await ask("sleep", { seconds }, ctx, {
        expireAfterMs: Math.ceil(seconds * 1000),
        isSleep: true,
        key: "sleep",
      });
      return resultOf(answer, { isSleep: true, args: { seconds } });
    },
  };
}
