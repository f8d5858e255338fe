import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Agent, loop, matchTools, parallel, Thena, Workflow } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { transformSync } from "esbuild";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { agent, says, setup, toolOf, workflow } from "./kit.js";

const provider = scriptedProvider(() => "hi");

test.each([false, true])("decorators work with experimentalDecorators: %s", async (experimentalDecorators) => {
  const source = `@Agent({ provider, prompt: "p" }) class Poet {}; @Workflow({ steps: [Poet] }) class Book {}`;
  const tsconfigRaw = { compilerOptions: { experimentalDecorators } };
  const { code } = transformSync(source, { loader: "ts", target: "es2022", tsconfigRaw });
  const Book = new Function("Agent", "Workflow", "provider", `${code}; return Book`)(Agent, Workflow, provider);
  const names = [];
  expect(await Thena.create(Book, { log: (event) => names.push(event.name) }).run({ prompt: "?" })).toBe("hi");
  expect(names.slice(0, 2)).toEqual(["Book", "Poet"]);
});

test("definitions and errors are recognised by another copy of core", async () => {
  const one = await import("@thenajs/core");
  vi.resetModules();
  const two = await import("@thenajs/core");
  expect(two.Thena).not.toBe(one.Thena);
  expect(await two.Thena.create(workflow([parallel([says("A", "a")])])).run({ prompt: "?" })).toEqual(["a"]);
  class Paused extends one.RunInterrupt {}
  expect(new one.ProviderError("x")).toBeInstanceOf(two.ProviderError);
  expect(new Paused()).toBeInstanceOf(two.RunInterrupt);
  expect(new two.RunInterrupt() instanceof Paused).toBe(false);
  expect(new one.FatalToolError() instanceof two.ProviderError).toBe(false);
});

const withTools = (...tools) => agent("A", { provider, tools });
const noop = () => "";

test.each([
  [class Plain {}, /@Agent.*"Plain"/],
  [undefined, /got undefined/],
  [Agent({ provider, prompt: "p" })((() => class {})()), /has no name/],
  [agent("", { provider }), /"name" must be a string that is not empty/],
  [agent("A", {}), /Agent "A": "provider" must be a provider/],
  [agent("A", { provider: { name: "x", model: "y" } }), /"provider.chat" must be a function/],
  [agent("A", { provider, tool: [] }), /no option "tool".*tools/],
  [agent("A", { provider, maxRounds: 1.5 }), /"maxRounds" must be a whole number/],
  [agent("A", { provider, sampling: { max_tokens: 1 } }), /no option "sampling.max_tokens".*maxTokens/],
  [agent("A", { provider, prompt: "./prompts/a b.MD" }), /new URL\("\.\/prompts\/a b\.MD", import\.meta\.url\)/],
  [agent("A", { provider, prompt: new URL("./missing.md", import.meta.url) }), /cannot read its prompt.*missing\.md/],
  [withTools(toolOf("t", noop), toolOf("t", noop)), /two tools named "t"/],
  [withTools([toolOf("t", noop)]), /Spread it/],
  [withTools(toolOf("a.b", noop)), /tool "a.b".*letters, digits/],
  [withTools(toolOf("t", undefined)), /tool "t".*execute" must be a function/],
  [withTools(toolOf("t", noop, { schema: mini.object({}) })), /not zod\/mini/],
  [withTools(toolOf("t", noop, { schema: z.string() })), /Wrap the schema/],
  [withTools(toolOf("t", noop, { schema: z.object({ at: z.date() }) })), /tool "t".*has no JSON Schema/],
  [workflow([]), /one step or more/],
  [workflow([class Bare {}]), /step 1 is the plain class "Bare"/],
  [workflow([noop, parallel([noop, undefined])]), /step 2 is undefined/],
  [workflow([loop({ steps: [noop] })]), /"until" must be a function/],
  [workflow([says("Twin"), workflow([says("Twin")])]), /Two agents.*"Twin"/],
])("a wrong definition is refused at create, with its name and the cure (%#)", (definition, message) => {
  expect(() => Thena.create(definition)).toThrow(message);
});

test("a wrong option of the app is refused at create", () => {
  expect(() => Thena.create(says("A"), { logs: true })).toThrow(/no option "logs"/);
  expect(() => Thena.create(says("A"), { limits: { maxDepth: 0 } })).toThrow(/limits.maxDepth/);
});

test.each([
  [{ prompt: 1 }, /"prompt" must be a string/],
  ...["../x", "..", "a/b", "", "x".repeat(129)].map((runId) => [{ runId }, /"runId" must be/]),
  [{ budget: { maxTokens: Number.NaN } }, /budget.maxTokens/],
  [{ budget: { maxCost: 1 } }, /no option "budget.maxCost"/],
  [{ attachments: [{ mediaType: "image/png", data: Buffer.from("x") }] }, /base64/],
  [{ state: { history: [{ role: "human", content: "" }] } }, /history\[0\].role/],
  [{ state: { history: [{ role: "tool", content: "", toolCallId: "a" }] } }, /result with no call/],
  [{ state: { history: [{ role: "assistant", content: "", toolCalls: [{ id: "a", name: "t" }] }] } }, /no result/],
])("a wrong option of a run rejects before any call (%#)", async (options, message) => {
  const { run, provider } = await setup();
  await expect(run(options)).rejects.toThrow(message);
  expect(provider.requests).toEqual([]);
});

describe("a prompt file", () => {
  const promptOf = async (bytes) => {
    const file = join(mkdtempSync(join(tmpdir(), "thena-")), "prompt.md");
    writeFileSync(file, bytes);
    const { run, provider } = await setup({ prompt: pathToFileURL(file) });
    await run();
    return provider.requests[0].messages[0].content;
  };

  test.each(["Sé\nbrief.", "\uFEFFSé\r\nbrief.\r\n", "\nSé\rbrief.\n\n"])("reads the same as %j", async (text) => {
    expect(await promptOf(text)).toBe("Sé\nbrief.");
  });

  test.each(["utf16le", "latin1"])("saved as %s is refused", async (encoding) => {
    await expect(promptOf(Buffer.from("Sé brief.", encoding))).rejects.toThrow(/UTF-8/);
  });

  test("is not what a sentence that ends in a file's name means", async () => {
    expect(await (await setup({ prompt: "Summarise README.md" })).run()).toBe("done");
  });
});

test("a tool pattern has no special character but the star", () => {
  const matches = matchTools(["read_*", "a.b", "*-x"]);
  expect(["read_", "read_file", "a.b", "y-x", "xread_", "aXb", "y-xz"].map(matches).map(Number).join("")).toBe(
    "1111000",
  );
});
