import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { memory as inMemory } from "@thenajs/store";
import { onTestFinished } from "vitest";
import { memory } from "../src/index.js";

export const calls = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });

export const factsIn = (store = inMemory(), options = {}) => memory({ store, key: (run) => run.data.user, ...options });

export async function appOf(definition, ...plugins) {
  const app = Thena.create(definition);
  for (const plugin of plugins) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return app;
}

/** An agent on a scripted model. `run` is for the user "ada", unless it is given other `data`. */
export async function setup(script, plugins, tools = []) {
  const provider = scriptedProvider(script);
  const app = await appOf(agent({ name: "Desk", provider, prompt: "Help.", tools }), ...plugins);
  const run = (options = {}) => app.run({ prompt: "Hello.", data: { user: "ada" }, ...options });
  return { app, run, requests: provider.requests };
}

/** The lines of a request's notes, without the heading. */
export const notesOf = ({ messages }) =>
  messages
    .find(({ agent }) => agent === "memory")
    ?.content.split("\n")
    .slice(1);

export const textsOf = (request) => notesOf(request)?.map((line) => JSON.parse(line.slice(line.indexOf('"'))));

/** All that a store holds, as one text. */
export async function contentsOf(store) {
  const heads = await store.list("", { limit: 1000 });
  return JSON.stringify(await Promise.all(heads.map(({ key }) => store.read(key))));
}
