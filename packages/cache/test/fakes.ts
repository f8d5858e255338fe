import { Agent, Thena, tool } from "@thenajs/core";
import { vi } from "vitest";
import { z } from "zod";

export const usage = { promptTokens: 10, completionTokens: 5, costUsd: 0.25 };
export const says = (content, rest = {}) => ({
  assistant: { role: "assistant", content },
  usage,
  finishReason: "stop",
  ...rest,
});
export const calls = (...toolCalls) =>
  says("", { assistant: { role: "assistant", content: "", toolCalls }, finishReason: "tool_calls" });

/** A provider whose `chat` is a spy. */
export const model = (reply: any = () => says("Hello.")) => ({
  name: "test",
  model: "one",
  chat: vi.fn(async (request) => reply(request)),
});

/** Searches for the prompt, under a random call id, and answers with what it found. */
export const searcher = () =>
  model(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === "tool"
      ? says(content)
      : calls({ id: crypto.randomUUID(), name: "search", arguments: { query: content } });
  });

export const search = (execute: any = ({ query }) => `Found ${query}.`) =>
  tool({ name: "search", description: "Searches.", schema: z.object({ query: z.string() }), execute: vi.fn(execute) });

export const agent = (options) => Agent({ name: "Helper", prompt: "Help.", ...options })(class {});

export async function appOf(options, ...plugins) {
  const app = Thena.create(agent(options));
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

/** A plugin that keeps the data of each ended node of one kind. */
export function watch(kind) {
  const seen = [];
  return {
    name: "watch",
    seen,
    onEvent: (event) => event.kind === kind && event.phase === "end" && seen.push(event.data),
  };
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Lets everything run that waits for no timer and no I/O. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export const hi = { prompt: "Hi." };
