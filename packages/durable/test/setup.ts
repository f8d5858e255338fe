import { fileURLToPath } from "node:url";
import { Agent, Thena, tool, Workflow } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { useBundle } from "#support/processes";

export { start } from "#support/processes";
export { tempDir, useRedis, useStores } from "#support/stores";

export async function appWith(definition, ...plugins) {
  const app = Thena.create(definition);
  for (const plugin of plugins) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return app;
}

export const agent = (name, provider, tools = [], more = {}, Class = class {}) =>
  Agent({ name, provider, prompt: `You are ${name}.`, tools, ...more })(Class);

/** A tool that records the arguments of each call in `calls`. */
export function spyTool(name, execute: (args, ctx) => unknown = () => `${name} done`, annotations?) {
  const calls: unknown[] = [];
  const made = tool({
    name,
    description: name,
    schema: z.looseObject({}),
    annotations,
    execute(args, ctx) {
      calls.push(args);
      return execute(args, ctx);
    },
  });
  return Object.assign(made, { calls });
}

export const call = (name, args = {}) => ({ name, arguments: args });

/** A model that asks for one batch of tool calls in each reply, then answers with all their results. */
export const asksFor = (...batches) =>
  scriptedProvider(({ messages }) => {
    const task = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    const toolCalls = batches[task.filter((message) => message.toolCalls).length];
    const usage = { promptTokens: 10, completionTokens: 5, costUsd: 0.25 };
    const results = task.filter(({ role }) => role === "tool").map(({ content }) => content);
    return toolCalls ? { toolCalls, usage } : { content: results.join(" | ") || "nothing to do", usage };
  });

/** A promise, `opened`, that the test resolves by calling `open`. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  const opened = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Throws the first time that it is called, as a stand-in for a crash. */
export function failsOnce() {
  let failed = false;
  return function crash() {
    if (failed) return undefined;
    failed = true;
    throw new Error("crash");
  };
}

/** An `execute` that aborts the run and never finishes the first time, and returns `result` from then on. */
export function cutOffOnce(result = "finished") {
  let cut = false;
  return (_args, ctx) => {
    if (cut) return result;
    cut = true;
    ctx.run.abort(new Error("cut off"));
    return new Promise(() => {});
  };
}

export const flow = (...steps) => Workflow({ name: "W", steps })(class {});

export const useProgram = (name: string) => useBundle(fileURLToPath(new URL(`programs/${name}.ts`, import.meta.url)));

/** The lines of a run's log, as the store has them. */
export const linesOf = async (journal, runId = "r1") => (await journal.store.read(`run:${runId}`))?.lines ?? [];
