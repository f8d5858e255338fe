import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { z } from "zod";
import { hasRedis, startRedis } from "#support/redis";

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "thena-durable-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A Redis for the whole test file. */
export function useRedis() {
  const redis = {} as Awaited<ReturnType<typeof startRedis>>;
  if (hasRedis) {
    beforeAll(async () => void Object.assign(redis, await startRedis()));
    afterAll(() => redis.stop());
  }
  return redis;
}

/** For `describe.each`: each store's name, and a function that gives the options of an empty one. */
export function useStores(): [string, () => { dir?: string; redis?: string; prefix?: string }][] {
  const redis = useRedis();
  const onRedis = () => ({ redis: redis.url, prefix: crypto.randomUUID() });
  return [["files", () => ({ dir: tempDir() })], ...(hasRedis ? [["Redis", onRedis] as never] : [])];
}

export async function appWith(definition, ...plugins) {
  const app = Thena.create(definition);
  for (const plugin of plugins) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return app;
}

export const agent = (name, provider, tools = [], more = {}, Class = class {}) =>
  Agent({ name, provider, prompt: `You are ${name}.`, tools, ...more })(Class);

/** A tool that keeps the arguments of its `calls`. */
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

/** A model that asks for each batch of tool calls in turn, then answers with all their results. */
export const asksFor = (...batches) =>
  scriptedProvider(({ messages }) => {
    const task = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    const toolCalls = batches[task.filter((message) => message.toolCalls).length];
    const usage = { promptTokens: 10, completionTokens: 5, costUsd: 0.25 };
    const results = task.filter(({ role }) => role === "tool").map(({ content }) => content);
    return toolCalls ? { toolCalls, usage } : { content: results.join(" | ") || "nothing to do", usage };
  });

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

/** Leaves a tool started and unfinished the first time, and gives `result` from then on. */
export function cutOffOnce(result = "finished") {
  let cut = false;
  return (_args, ctx) => {
    if (cut) return result;
    cut = true;
    ctx.run.abort(new Error("cut off"));
    return new Promise(() => {});
  };
}
