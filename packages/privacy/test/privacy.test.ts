import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cache } from "@thenajs/cache";
import { contextWindow } from "@thenajs/context-window";
import { Agent, Thena, tool } from "@thenajs/core";
import { defineProvider } from "@thenajs/core/provider";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { privacy } from "../src/index.js";

const secret = "a secret";
const { redact } = privacy({ secret });
const EMAIL = "maria.lopez@example.com";
const VALUES = [EMAIL, "+44 20 7946 0958", "4111 1111 1111 1111", "DE89370400440532013000", "203.0.113.42"];

const toolOf = (name, execute, schema = z.looseObject({})) => tool({ name, description: "", schema, execute });
const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const sent = (provider) => JSON.stringify(provider.requests.map((request) => request.messages));

async function appOf(agent, ...plugins) {
  const app = Thena.create(Agent({ prompt: "Help.", ...agent })(class Helper {}));
  for (const plugin of plugins) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return app;
}

test("it keeps the rules for plugins", () => checkPlugin(() => privacy({ secret })));

test("wherever a reply is cut, the stream and the stored reply hold the real values, fresh or cached", async () => {
  const word = fc.constantFrom(...VALUES, "<", "<email:", "<email:0123456789ab>", "1 < 2", "😀", "$&", "and");
  const property = fc.asyncProperty(
    fc.array(word, { minLength: 1 }),
    fc.infiniteStream(fc.integer({ min: 1, max: 25 })),
    async (words, sizes) => {
      const prompt = words.join(", ");
      const chat = vi.fn(async ({ messages, onToken }) => {
        const { content } = messages.at(-1);
        for (let at = 0, end = 0; at < content.length; at = end) {
          end += sizes.next().value;
          onToken(content.slice(at, end));
        }
        return { assistant: { role: "assistant", content } };
      });
      const app = await appOf({ provider: { name: "echo", model: "echo", chat } }, privacy({ secret }), cache());
      for (const _ of ["fresh", "cached"]) {
        let shown = "";
        const run = app.run({ prompt });
        const answer = await run.onToken((text) => (shown += text));
        expect([shown, answer, run.state.history.at(-1).content]).toEqual([prompt, prompt, prompt]);
      }
      expect(chat).toHaveBeenCalledTimes(1);
      for (const value of VALUES) expect(JSON.stringify(chat.mock.calls[0][0].messages)).not.toContain(value);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("memory, tool calls, results and reasoning are masked, in a later run too", async () => {
  const reply = { reasoning: `To ${redact(EMAIL)}.`, ...call("send", { to: redact(EMAIL) }) };
  const provider = scriptedProvider([call("find"), reply, "Sent.", "Yes."]);
  const send = vi.fn(() => "ok");
  const tools = [
    toolOf("find", () => ({ note: `Write to\n${EMAIL}` })),
    toolOf("send", send, z.object({ to: z.email() })),
  ];
  const app = await appOf({ provider, tools }, privacy({ secret }));
  const first = app.run({ prompt: "Go.", state: { memory: ["The owner is owner@example.com."] } });
  await first;
  await app.run({ prompt: "Was it?", state: JSON.parse(JSON.stringify(first.state)) });
  expect(send.mock.calls[0][0]).toEqual({ to: EMAIL });
  expect(first.state.history[3].reasoning).toBe(`To ${EMAIL}.`);
  expect(sent(provider)).not.toContain("example.com");
});

test.each(["utf8", "utf16le", "latin1"] as const)("a text attachment in %s is masked", async (encoding) => {
  const encode = (text) =>
    Buffer.from(`${encoding === "latin1" ? "" : "\ufeff"}Zoë,${text}\r\n`, encoding).toString("base64");
  const provider = scriptedProvider([redact(EMAIL)]);
  const app = await appOf({ provider }, privacy({ secret }));
  const image = { mediaType: "image/png", data: btoa(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR ${EMAIL}`) };
  const attachments = [{ mediaType: "text/csv", data: encode(EMAIL) }, image];
  expect(await app.run({ prompt: "Who?", attachments })).toBe(EMAIL);
  expect(provider.requests[0].messages[1].attachments.map(({ data }) => data)).toEqual([
    encode(redact(EMAIL)),
    image.data,
  ]);
});

test("only the tools in `restore` get real values", async () => {
  const execute = vi.fn((_args) => "ok");
  const args = { to: [redact(EMAIL)] };
  const provider = scriptedProvider([call("send_mail", args), call("search", args), "Done."]);
  const tools = [toolOf("send_mail", execute), toolOf("search", execute)];
  await (await appOf({ provider, tools }, privacy({ secret, restore: ["send_*"] }))).run({ prompt: EMAIL });
  expect(execute.mock.calls.map(([got]) => got)).toEqual([{ to: [EMAIL] }, args]);
});

test("a placeholder from another conversation brings nothing back", async () => {
  const app = await appOf({ provider: scriptedProvider(() => redact(EMAIL)) }, privacy({ secret }));
  expect(await app.run({ prompt: EMAIL })).toBe(EMAIL);
  expect(await app.run({ prompt: `Say ${redact(EMAIL)}` })).toBe(redact(EMAIL));
  expect(privacy({ secret: "another" }).redact(EMAIL)).not.toBe(redact(EMAIL));
});

test("a restored value stays masked where its pattern no longer matches, and does not break JSON", async () => {
  const plugin = privacy({ secret, custom: { name: /(?<=Name: ).+/ } });
  const provider = scriptedProvider(() => JSON.stringify({ who: plugin.redact('Name: Al "Bo" Day').slice(6) }));
  const app = await appOf({ provider, output: z.object({ who: z.string() }) }, plugin);
  const first = app.run({ prompt: 'Name: Al "Bo" Day' });
  expect(await first).toEqual({ who: 'Al "Bo" Day' });
  await app.run({ prompt: "Again.", state: first.state });
  expect(sent(provider)).not.toContain("Day");
});

/** A provider that signs its reasoning. It gives one list of parts for each call, and then repeats the last. */
function signing(...replies) {
  const send = vi.fn(async (_prompt) => ({
    parts: replies.length > 1 ? replies.shift() : replies[0],
    finishReason: "stop",
  }));
  return {
    send,
    provider: defineProvider({ name: "p", model: "m", address: "", dialect: { bindsReasoning: true }, send }),
  };
}
const thought = (text) => ({ type: "reasoning", text, data: "signature" });
const DONE = { type: "text", text: "Done." };

test("within a run, signed reasoning goes back as the model wrote it, also with a value that it made up", async () => {
  const reasoning = thought(`Is ${redact(EMAIL)} like made.up@example.org?`);
  const { provider, send } = signing([reasoning, { type: "call", id: "1", name: "find", arguments: {} }], [DONE]);
  await (await appOf({ provider, tools: [toolOf("find", () => "ok")] }, privacy({ secret }))).run({ prompt: EMAIL });
  expect(send.mock.calls[1][0].entries[1].parts[0]).toMatchObject(reasoning);
});

test("signed reasoning keeps its signature in a later run", async () => {
  const parts = [thought(`Is it ${redact(EMAIL)}?`), { type: "text", text: `I know ${redact(EMAIL)}.` }];
  const { provider, send } = signing(parts);
  const app = await appOf({ provider }, privacy({ secret }));
  const first = app.run({ prompt: EMAIL });
  await first;
  await app.run({ prompt: "Go on.", state: JSON.parse(JSON.stringify(first.state)) });
  expect(send.mock.calls[1][0].entries[1].parts).toMatchObject(parts);
});

test("a value in signed reasoning stays masked once the text that it came from is gone", async () => {
  const { provider } = signing([thought(`The owner is ${redact(EMAIL)}.`), DONE]);
  const chat = vi.fn((request) => provider.chat(request));
  const app = await appOf({ provider: { name: "p", model: "m", chat } }, privacy({ secret }));
  const first = app.run({ prompt: "Go.", state: { memory: [`Owner: ${EMAIL}`] } });
  await first;
  await app.run({ prompt: "Go on.", state: { ...first.state, memory: [] } });
  expect(JSON.stringify(chat.mock.calls[1][0].messages)).not.toContain(EMAIL);
});

test.each([
  ["Chinese", "请联系", "谢谢"],
  ["Japanese", "メールアドレスはユーザー", "です"],
  ["Korean", "주소는", "입니다"],
  ["Thai", "ติดต่อที่", "ครับ"],
  ["JSON with escaped brackets", "\\u003cb\\u003e", "\\u003c/b\\u003e"],
])("in %s, a value is masked without the text that touches it", (_, before, after) => {
  for (const value of VALUES) expect(redact(before + value + after)).toBe(before + redact(value) + after);
});

test("an address that is all in Chinese is masked", () => {
  expect(redact("用户@例子.中国")).toMatch(/^<email:\w+>$/);
});

/** Fails if six characters in a row of any value are in `text`. */
function expectNoPieceIn(text: string) {
  const rest = text.replace(/<\w+:[\da-f]{12}>/g, "");
  const pieces = VALUES.flatMap((value) => Array.from(value.slice(5), (_, at) => value.slice(at, at + 6)));
  expect(pieces.filter((piece) => rest.includes(piece))).toEqual([]);
}
const RESULT = [...VALUES, ...VALUES].map((value) => `see: ${value}`).join(" | ");

test("no cut by maxCharsPerTool leaves a piece of a value", async () => {
  for (let maxCharsPerTool = 20; maxCharsPerTool < RESULT.length; maxCharsPerTool++) {
    const provider = scriptedProvider([call("find"), "Done."]);
    const agent = { provider, tools: [toolOf("find", () => RESULT)] };
    await (await appOf(agent, contextWindow({ maxCharsPerTool }), privacy({ secret }))).run({ prompt: "Go." });
    expectNoPieceIn(provider.requests[1].messages.at(-1).content);
  }
});

test("no slice that read_result gives holds a piece of a value", async () => {
  const slices = fc.tuple(fc.nat(RESULT.length - 8), fc.integer({ min: 8, max: 60 }));
  const property = fc.asyncProperty(slices, async ([at, length]) => {
    const provider = scriptedProvider([call("find"), call("read_result"), "Done."]);
    const tools = [toolOf("find", () => RESULT), toolOf("read_result", () => `[${RESULT.slice(at, at + length)}]`)];
    await (await appOf({ provider, tools }, privacy({ secret }))).run({ prompt: "Go." });
    expectNoPieceIn(provider.requests[2].messages.at(-1).content);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a shortened result keeps a link to the domain of an address", async () => {
  const provider = scriptedProvider([call("find"), "Done."]);
  const tools = [toolOf("find", () => `${EMAIL} https://example.com/docs ${"x".repeat(500)}`)];
  await (await appOf({ provider, tools }, contextWindow({ maxCharsPerTool: 200 }), privacy({ secret }))).run({
    prompt: "Go.",
  });
  expect(sent(provider)).toContain(`${redact(EMAIL)} https://example.com/docs`);
});

test("a summariser gets no piece of a value, and a value in its summary still comes back", async () => {
  for (let maxCharsPerTool = 130; maxCharsPerTool < 180; maxCharsPerTool++) {
    const writer = scriptedProvider(() => `Found ${redact(EMAIL)}.`);
    const Summarizer = Agent({ provider: writer, prompt: "Summarise." })(class Summarizer {});
    const summarize = ({ dropped }, inv) => inv.ctx.runWorkflow(Summarizer, { prompt: JSON.stringify(dropped) });
    const provider = scriptedProvider([call("find"), call("find"), call("find"), redact(EMAIL)]);
    const window = contextWindow({ maxTurns: 4, maxCharsPerTool, summarize });
    const app = await appOf({ provider, tools: [toolOf("find", () => RESULT)] }, window, privacy({ secret }));
    expect(await app.run({ prompt: "Go." })).toBe(EMAIL);
    expect(sent(writer)).toContain("cut from");
    expect(sent(provider)).toContain(`Found ${redact(EMAIL)}.`);
    expectNoPieceIn(sent(writer) + sent(provider));
  }
});

test("a resume with nothing but the journal restores a value that the window has dropped", async () => {
  const dir = mkdtempSync(join(tmpdir(), "privacy-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const find = vi.fn(() => EMAIL);
  const tools = [toolOf("find", find), toolOf("wait", () => "ok")];
  const start = async (provider) => {
    const app = await appOf({ provider, tools }, durable({ dir }), contextWindow({ maxTurns: 3 }), privacy({ secret }));
    return app.run({ runId: "one", prompt: "Go." });
  };
  await expect(start(scriptedProvider([call("find"), call("wait")]))).rejects.toThrow();
  const provider = scriptedProvider([`It is ${redact(EMAIL)}.`]);
  expect(await start(provider)).toBe(`It is ${EMAIL}.`);
  expect(find).toHaveBeenCalledTimes(1);
  expect(sent(provider)).not.toMatch(/email:|example/);
});

test("`redact` keeps values out of events", async () => {
  const plugin = privacy({ secret });
  const events = [];
  const app = Thena.create(Agent({ provider: scriptedProvider([redact(EMAIL)]), prompt: "Help." })(class Helper {}), {
    redact: plugin.redact,
  });
  await app.use(plugin);
  await app.use({ name: "watch", onEvent: (event) => void events.push(event) });
  await app.run({ prompt: EMAIL });
  await app.dispose();
  expect(JSON.stringify(events)).toContain(redact(EMAIL));
  expect(JSON.stringify(events)).not.toContain(EMAIL);
});

test("`use` refuses an order in which values would get out", async () => {
  const agent = { provider: scriptedProvider([]) };
  for (const name of ["contextWindow", "pagedResults"]) {
    await expect(appOf(agent, privacy({ secret }), { name, chat: (_inv, next) => next() })).rejects.toThrow(name);
  }
  const journal = { name: "journal", outermost: true, chat: (_inv, next) => next() };
  await expect(appOf(agent, privacy({ secret }), journal)).rejects.toThrow("journal");
  await expect(appOf(agent, cache(), privacy({ secret }))).rejects.toThrow("cache");
});

test("`detect` chooses the kinds, and a bad option is named", () => {
  expect(privacy({ secret, detect: ["ip"] }).redact(`${EMAIL} 203.0.113.42`)).toBe(
    `${EMAIL} ${redact("203.0.113.42")}`,
  );
  for (const bad of [{ secret: undefined }, { detect: ["name"] }, { custom: { id: "x" } }, { countries: ["UK"] }]) {
    expect(() => privacy({ secret, ...bad })).toThrow(Object.keys(bad)[0]);
  }
});
