import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, contextWindow, ProviderError, Thena, tool } from "@thenajs/core";
import { cassette, durable } from "@thenajs/durable";
import { fallback } from "@thenajs/resilience";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";

const tooLong = () => new ProviderError("Too long.", { code: "context_overflow" });
const sizeOf = (messages) => messages.reduce((sum, { content }) => sum + content.length, 0);

/** A model that takes `window` characters. It calls `read` `rounds` times, and then answers. */
function model(window, rounds = 0, name = "small") {
  const accepted: any[] = [];
  const refused: any[] = [];
  async function chat(request): Promise<any> {
    if (sizeOf(request.messages) > window) {
      refused.push(request);
      throw tooLong();
    }
    const toolCalls =
      accepted.push(request) > rounds ? [] : [{ id: `c${accepted.length}`, name: "read", arguments: {} }];
    return { assistant: { role: "assistant", content: toolCalls.length ? "" : "Done.", toolCalls } };
  }
  return { name: "test", model: name, chat, accepted, refused };
}

async function appOf(provider, plugins, execute: any = () => "x".repeat(1000)) {
  const read = tool({ name: "read", description: "Reads.", schema: z.object({}), execute });
  const app = Thena.create(Agent({ provider, prompt: "Read.", tools: [read] })(class Reader {}));
  onTestFinished(() => app.dispose());
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

function folder() {
  const dir = mkdtempSync(join(tmpdir(), "thena-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

const prompt = "Go.";

test.each([{}, { maxChars: 50_000, trimTo: 0.6 }, { notice: "Cut." }, { summarize: () => "So far." }])(
  "with %o, a long tool loop is refused once, and keeps its task",
  async (options) => {
    const provider = model(4500, 12);
    expect(await (await appOf(provider, [contextWindow(options)])).run({ prompt })).toBe("Done.");
    expect(provider.refused).toHaveLength(1);
    expect(provider.accepted.at(-1).messages.map(({ content }) => content)).toContain(prompt);
  },
);

test("one tool result that is larger than the window is shortened, and the history stays whole", async () => {
  const provider = model(4500, 1);
  const run = (await appOf(provider, [contextWindow()], () => "x".repeat(20_000))).run({ prompt });
  expect(await run).toBe("Done.");
  expect(provider.accepted[1].messages.at(-1).content).toContain("cut from 20000 characters");
  expect(sizeOf(run.state.history)).toBeGreaterThan(20_000);
});

test("it gives up after three retries, each smaller than the last", async () => {
  const provider = model(100, 1);
  const app = await appOf(provider, [contextWindow()], () => "x".repeat(20_000));
  await expect(app.run({ prompt })).rejects.toMatchObject({ code: "context_overflow" });
  expect(provider.refused.map(({ messages }) => Math.round(sizeOf(messages) / 100))).toEqual([200, 150, 75, 19]);
});

test("a request that cannot be made smaller is not sent again", async () => {
  const provider = model(100);
  const app = await appOf(provider, [contextWindow()]);
  await expect(app.run({ prompt: "x".repeat(500) })).rejects.toThrow("Too long.");
  expect(provider.refused).toHaveLength(1);
});

test("a call that has streamed text is not made again", async () => {
  const small = model(2500, 5);
  const chat = (request) => {
    request.onToken("Well");
    return small.chat(request);
  };
  const run = (await appOf({ ...small, chat }, [contextWindow()])).run({ prompt });
  run.onToken(() => {});
  await expect(run).rejects.toThrow("Too long.");
  expect(small.refused).toHaveLength(1);
});

test("an invocation with no attempt() gets the provider's error", async () => {
  const messages = ["user", "assistant", "user"].map((role) => ({ role, content: "Some words." }));
  const inv: any = { messages, run: {}, meta() {} };
  await expect(contextWindow()(inv, () => Promise.reject(tooLong()))).rejects.toThrow("Too long.");
});

test("an inner layer's changes are made once in a retry", async () => {
  const provider = model(2500, 3);
  const inner = {
    name: "inner",
    chat(inv, next) {
      inv.tools = [...inv.tools, { ...inv.tools[0], name: "extra" }];
      return next();
    },
  };
  await (await appOf(provider, [contextWindow(), inner])).run({ prompt });
  expect(provider.refused).toHaveLength(1);
  expect(provider.accepted.map(({ tools }) => tools.length)).toEqual([2, 2, 2, 2]);
});

test("one model's limit does not cut the request of its fallback", async () => {
  const [small, large] = [model(2500, 9), model(Infinity, 0, "large")];
  const down = new ProviderError("Down.", { retryable: true });
  const chat = (request) => (small.accepted.length < 5 ? small.chat(request) : Promise.reject(down));
  await (await appOf({ ...small, chat }, [fallback([large]), contextWindow()])).run({ prompt });
  expect(sizeOf(large.accepted[0].messages)).toBeGreaterThan(5000);
});

test("a cassette replays a run that recovered", async () => {
  const file = join(folder(), "run.json");
  await (await appOf(model(2500, 5), [cassette({ file, mode: "record" }), contextWindow()])).run({ prompt });
  const app = await appOf(model(0), [cassette({ file, mode: "replay" }), contextWindow()]);
  expect(await app.run({ prompt })).toBe("Done.");
});

test("a resume replays the call that recovered, and finds the limit again", async () => {
  const small = model(2500, 8);
  let isDown = true;
  const chat = (request) =>
    isDown && small.accepted.length === 5 ? Promise.reject(new Error("Down.")) : small.chat(request);
  const app = await appOf({ ...small, chat }, [durable({ dir: folder() }), contextWindow()]);
  await expect(app.run({ prompt, runId: "one" })).rejects.toThrow("Down.");
  isDown = false;
  expect(await app.run({ prompt, runId: "one" })).toBe("Done.");
  expect(small.accepted).toHaveLength(9);
});

test.each([
  ["a plain", (next) => () => next()],
  ["an async", (next) => async () => await next()],
])("a plugin that gives the window %s function in place of next gets the provider's error", async (_kind, wrap) => {
  const provider = model(4500, 1);
  const window = contextWindow();
  const wrapper = { name: "wrapper", chat: (inv, next) => window(inv, wrap(next)) };
  const app = await appOf(provider, [wrapper], () => "x".repeat(20_000));
  await expect(app.run({ prompt })).rejects.toBeInstanceOf(ProviderError);
  expect(provider.refused).toHaveLength(1);
});

test("reasoning still streams when a request is sent again, though an inner layer has replaced the listeners", async () => {
  const small = model(4500, 1);
  const chat = async (request) => {
    const turn = await small.chat(request);
    request.onReasoning?.("Hm");
    request.onReasoning?.("m.");
    return { assistant: { ...turn.assistant, reasoning: "Hmm." } };
  };
  const listen = {
    name: "listen",
    chat(inv, next) {
      const { onToken, onReasoning } = inv;
      inv.onToken = (text) => onToken(text);
      inv.onReasoning = (text) => {
        heard.push(text);
        onReasoning(text);
      };
      return next();
    },
  };
  const heard: string[] = [];
  const app = await appOf({ ...small, chat }, [contextWindow(), listen], () => "x".repeat(20_000));
  await app.run({ prompt, stream: true });
  expect(small.refused).not.toHaveLength(0);
  expect(heard).toEqual(["Hm", "m.", "Hm", "m."]);
});

test("a file that was too long for the model does not fail the next turn of a long conversation", async () => {
  const chat = async ({ messages }) => {
    if (JSON.stringify(messages).length > 200_000) throw new ProviderError("Too long.", { code: "context_overflow" });
    return { assistant: { role: "assistant", content: "Done." } };
  };
  const history = [
    ...Array.from({ length: 100 }, (_, n) => ({ role: n % 2 ? "assistant" : "user", content: "x".repeat(500) })),
    { role: "user", content: "Read.", attachments: [{ mediaType: "text/plain", data: "YWFh".repeat(200_000) }] },
  ];
  const app = await appOf({ name: "p", model: "m", chat }, [contextWindow()]);
  expect(await app.run({ prompt, state: { history: history as never } })).toBe("Done.");
});
