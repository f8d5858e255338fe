import { codeMode } from "@thenajs/code-mode";
import { agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { z } from "zod";

export const script = (code: string) => ({ toolCalls: [{ name: "run_code", arguments: { code } }] });

/** A model that writes `code`, and then repeats the script's result. */
export const writes = (code: string) =>
  scriptedProvider(({ messages }) => (messages.at(-1).role === "tool" ? messages.at(-1).content : script(code)));

export const toolOf = (name: string, execute, more = {}) =>
  tool({ name, description: `The ${name} tool.`, schema: z.looseObject({}), execute, ...more });

/** An agent whose model writes `code`. `paid` has the arguments of each call of `pay` that ran. */
export async function shop(code: string, { before = [], after = [], tools = [], options = {}, ...more } = {}) {
  const paid = [];
  const provider = writes(code);
  const own = [
    toolOf("look", ({ n }) => ({ n, due: n * 10 }), { annotations: { readOnly: true } }),
    toolOf("pay", (args) => paid.push(args) && `paid ${args.n}`),
    toolOf("fail", () => Promise.reject(new Error("Out of stock."))),
  ];
  const app = Thena.create(agent({ name: "Shop", provider, prompt: "Help.", tools: [...own, ...tools], ...more }));
  for (const plugin of [...before, codeMode({ tools: ["*"], ...options }), ...after]) await app.use(plugin);
  return { app, provider, paid, run: (input = {}) => app.run({ prompt: "Go.", runId: "job", ...input }) };
}
