import { agent, Thena, tool } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { skills } from "../src/index.js";

test("it keeps the rules for plugins", () => checkPlugin(() => skills({ maxCalls: 1 })));

test("a call past the limit is refused, and the next run starts afresh", async () => {
  const execute = vi.fn(() => "pong");
  const ping = tool({ name: "ping", description: "Ping.", schema: z.object({}), execute });
  const twoCalls = { toolCalls: [{ name: "ping" }, { name: "ping" }] };
  const provider = scriptedProvider([twoCalls, "Done.", twoCalls, "Done."]);
  const app = Thena.create(agent({ name: "Pinger", provider, prompt: "You ping.", tools: [ping] }));
  await app.use(skills({ maxCalls: 1 }));

  await app.run({ prompt: "Go." });
  expect(execute).toHaveBeenCalledTimes(1);
  expect(provider.requests[1]?.messages.at(-1)).toMatchObject({ role: "tool", isError: true });

  await app.run({ prompt: "Again." });
  expect(execute).toHaveBeenCalledTimes(2);
  await app.dispose();
});

test("a bad option is named", () => {
  expect(() => skills({ maxCalls: -1 })).toThrow('"maxCalls" must be');
});
