import { Agent, Thena, tool, Workflow } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expect } from "vitest";
import { z } from "zod";

export const agent = (name, options, Class = class {}) => Agent({ name, prompt: "Work.", ...options })(Class);
export const workflow = (steps, options = {}) => Workflow({ name: "Flow", steps, ...options })(class {});
export const says = (name, ...turns) => agent(name, { provider: scriptedProvider(turns) });
export const toolOf = (name, execute, more = {}) =>
  tool({ name, description: name, schema: z.looseObject({}), execute, ...more });

/** A turn that calls these tools: each a name, or [name, arguments]. */
export const calls = (...wanted) => ({
  toolCalls: wanted.map((one) => (Array.isArray(one) ? { name: one[0], arguments: one[1] } : { name: one })),
});

/** An app of one agent, with every event kept. */
export async function setup({ turns = ["done"], plugins = [], app: options = {}, Class, ...rest }: any = {}) {
  const provider = scriptedProvider(turns);
  const app = Thena.create(agent("Main", { provider, ...rest }, Class), options);
  const events = [];
  for (const plugin of plugins) await app.use(plugin);
  await app.use({ name: "events", onEvent: (event) => void events.push(event) });
  const ends = (kind) => events.filter((event) => event.phase === "end" && event.kind === kind);
  return { app, provider, events, ends, run: (more = {}) => app.run({ prompt: "Go.", ...more }) };
}

export function gate() {
  let open;
  const opened = new Promise<any>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const never = () => new Promise<never>(() => {});
export const tick = () => new Promise((resolve) => setImmediate(resolve));
export const failure = (promise) =>
  promise.then(
    (value) => expect.unreachable(`It resolved with ${value}.`),
    (error) => error,
  );
export const results = (handle) => handle.state.history.filter((message) => message.role === "tool");
export const lines = (messages) => messages.map(({ role, content }) => `${role}: ${content}`);

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}
