import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agent, agentTool, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { privacy } from "../src/index.js";

const secret = "a secret";
const { redact } = privacy({ secret });
const EMAIL = "ann@example.com";
const ID = redact(EMAIL).slice(7, -1);
const NUMBER = "4155552671";
const PHONE = redact(`phone ${NUMBER}`).slice(6);

const toolOf = (name, execute) => tool({ name, description: "", schema: z.looseObject({}), execute });
const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const sent = (provider) => JSON.stringify(provider.requests.map((request) => request.messages));
const stored = (state) => JSON.parse(JSON.stringify(state));

/** Each app has its own plugin, as each process has. */
async function appOf(provider, tools = [], { first = [], last = [] } = {}) {
  const app = Thena.create(agent({ name: "Desk", prompt: "Help.", provider, tools }));
  for (const plugin of [...first, privacy({ secret }), ...last]) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return app;
}

function finder(answer) {
  const tools = [toolOf("crm", () => ({ phone: NUMBER }))];
  return agentTool(
    agent({ name: "Finder", prompt: "Find.", provider: scriptedProvider([call("crm"), answer]), tools }),
  );
}
const FIND = call("Finder", { task: "Find Ann." });

test.each([
  ["the model has repeated", `It is ${PHONE}.`],
  ["only a tool has repeated", "Found."],
])("a value that a sub-agent saw and %s stays masked in another process", async (_, answer) => {
  const tools = [finder(answer), toolOf("log", () => `Saved ${NUMBER}.`)];
  const first = (await appOf(scriptedProvider([FIND, call("log"), "Done."]), tools)).run({ prompt: "Go." });
  await first;
  expect(JSON.stringify(first.state.notes)).not.toContain(NUMBER.slice(0, 6));

  const provider = scriptedProvider([PHONE]);
  expect(await (await appOf(provider)).run({ prompt: "Again.", state: stored(first.state) })).toBe(NUMBER);
  expect(sent(provider)).not.toContain(NUMBER);
});

test("a value that a sub-agent saw stays masked after a resume", async () => {
  const dir = mkdtempSync(join(tmpdir(), "privacy-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const start = async (provider) =>
    (await appOf(provider, [finder(`It is ${PHONE}.`)], { first: [durable({ dir })] })).run({
      runId: "a",
      prompt: "Go.",
    });
  await expect(start(scriptedProvider([FIND]))).rejects.toThrow();
  const provider = scriptedProvider([PHONE]);
  expect(await start(provider)).toBe(NUMBER);
  expect(sent(provider)).not.toContain(NUMBER);
});

test("a value is also masked where the same text repeats it without its label", async () => {
  const provider = scriptedProvider(["Noted."]);
  await (await appOf(provider)).run({ prompt: `${NUMBER} is new, so put it in the file. Phone: ${NUMBER}` });
  expect(sent(provider)).not.toContain(NUMBER);
});

test.each([null, { version: 1, values: [null, "x", 3] }, { version: 9 }])("notes of %j do no harm", async (notes) => {
  const app = await appOf(scriptedProvider([redact(EMAIL)]));
  expect(await app.run({ prompt: EMAIL, state: { notes: { privacy: notes } } })).toBe(EMAIL);
});

test.each(["_#_", "_# it is_", "to-#", "#.Then", "l'#", "#-based.org"])(
  "the model's own %s comes back as it wrote it",
  async (form) => {
    const reply = form.replace("#", redact(EMAIL));
    const first = (await appOf(scriptedProvider([reply]))).run({ prompt: EMAIL });
    await first;
    const provider = scriptedProvider(["Yes."]);
    await (await appOf(provider)).run({ prompt: `And jo${EMAIL}?`, state: stored(first.state) });
    const [, , own, prompt] = provider.requests[0].messages;
    expect([own.content, prompt.content]).toEqual([reply, `And ${redact(`jo${EMAIL}`)}?`]);
  },
);

const LOOSE = [
  `email:${ID}`,
  `&lt;email:${ID}&gt;`,
  `\\<email:${ID}\\>`,
  `\\<email\\:${ID}>`,
  `\\u003cemail:${ID}\\u003e`,
  `%3Cemail%3A${ID}%3E`,
  `<EMAIL:${ID.toUpperCase()}>`,
];

async function mailedTo(to, prompt = EMAIL) {
  const mail = vi.fn((_args) => "Sent.");
  const provider = scriptedProvider([call("mail", { to }), ({ messages }) => messages.at(-1).content]);
  const told = await (await appOf(provider, [toolOf("mail", mail)])).run({ prompt });
  return { to: mail.mock.calls[0]?.[0].to, told };
}

test.each([...LOOSE, ID, `[email:${ID}]`])("a tool gets the value for %s", async (written) => {
  expect((await mailedTo(written)).to).toBe(EMAIL);
});

test.each(LOOSE)("the stream has the value for %s, wherever it is cut", async (written) => {
  const content = `To ${written}, or (${written}) ${written}`;
  for (let size = 1; size < 30; size++) {
    async function chat({ onToken }) {
      for (let at = 0; at < content.length; at += size) onToken(content.slice(at, at + size));
      return { assistant: { role: "assistant", content } };
    }
    let shown = "";
    await (await appOf({ name: "p", model: "m", chat })).run({ prompt: EMAIL }).onToken((text) => (shown += text));
    expect(shown).toBe(content.replaceAll(written, EMAIL));
  }
});

test("a tool does not run with a miscopied placeholder, and the model is told", async () => {
  const wrong = "<email:0123456789ab>";
  expect(await mailedTo(wrong)).toEqual({ to: undefined, told: expect.stringContaining("stands for no value") });
  expect((await mailedTo(wrong, `Send this line of the log: ${wrong}`)).to).toBe(wrong);
});

test("a tool gets an address without the escapes of its source, but a URL keeps them", async () => {
  const address = redact("jürgen+a@example.com");
  const url = "https://shop.example/?e=j%C3%BCrgen%2Ba%40example.com";
  for (const source of [String.raw`"j\u00fcrgen+a@example.com"`, url, "jürgen+a (at) example (dot) com"]) {
    expect((await mailedTo(address, source)).to).toBe("jürgen+a@example.com");
  }
  expect((await mailedTo(`https://shop.example/?e=${address}`, url)).to).toBe(url);
});

const ENCODERS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Windows-1252": (text) => Buffer.from(text.replace(/€/g, "\x80").replace(/š/g, "\x9a"), "latin1"),
};

test.each(Object.entries(ENCODERS))("a file in %s is masked, whatever its media type", async (_, encode) => {
  const fileOf = (address) => encode(`Zoë,5 €,${address}\r\n`.repeat(2000)).toString("base64");
  for (const mediaType of ["application/octet-stream", "application/vnd.ms-excel", "video/mp2t"]) {
    const provider = scriptedProvider(["Read."]);
    await (await appOf(provider)).run({
      prompt: "Read.",
      attachments: [{ mediaType, data: fileOf("miloš@example.cz") }],
    });
    expect(provider.requests[0].messages[1].attachments[0].data).toBe(fileOf(redact("miloš@example.cz")));
  }
});

test("a file that names its charset is read in it", async () => {
  const provider = scriptedProvider(["Read."]);
  const data = btoa(`\x93\x64\x98\x62${NUMBER}`);
  await (await appOf(provider)).run({
    prompt: "Read.",
    attachments: [{ mediaType: "text/csv; charset=Shift_JIS", data }],
  });
  expect(provider.requests[0].messages[1].attachments).toEqual([
    { mediaType: "text/csv; charset=utf-8", data: Buffer.from(`電話${PHONE}`).toString("base64") },
  ]);
});

test("text that a later plugin adds is masked", async () => {
  const adder = {
    name: "adder",
    chat(inv, next) {
      inv.messages = inv.messages.map((message) => ({ ...message, content: `${message.content} Ask ${EMAIL}.` }));
      return next();
    },
  };
  const provider = scriptedProvider([redact(EMAIL)]);
  expect(await (await appOf(provider, [], { last: [adder] })).run({ prompt: `Phone ${NUMBER}.` })).toBe(EMAIL);
  expect(provider.requests[0].messages[1].content).toBe(`Phone ${PHONE}. Ask ${redact(EMAIL)}.`);
});
