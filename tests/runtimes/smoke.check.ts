import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { httpServer, overStdio } from "../../packages/mcp/test/harness.js";
import { newFolder, root, sh } from "../packaging/shell.js";
import { startRedis } from "../support/redis.js";
import { standIn } from "../support/stand-in.js";
import { installRuntimes, RUNTIMES, VERSIONS } from "./runtimes.js";

const project = newFolder();
beforeAll(async () => {
  const install = `(cd "$ROOT"; pnpm --filter "./packages/*" pack --config.ignore-scripts=true --pack-destination "$OLDPWD")
    echo '{ "private": true }' > package.json
    npm install --no-audit ./*.tgz zod@4 ioredis@6 @ai-sdk/openai-compatible@2 @opentelemetry/sdk-trace-base@2`;
  await Promise.all([installRuntimes(), sh(project, install, { ROOT: root })]);
  cpSync(new URL("programs", import.meta.url), project, { recursive: true });
});

const manual = readFileSync(join(root, "docs/install.md"), "utf8");

/** The cells of a row in the manual's table of what works where. */
function rowOf(label: string) {
  const line = manual.split("\n").find((line) => line.startsWith(`| ${label} |`));
  if (!line) throw new Error(`docs/install.md has no row "${label}".`);
  const [Bun, Deno, workerd, flags] = line.split(" | ").slice(1);
  return { Bun, Deno, workerd, permissions: flags!.match(/--[^\s`]+/g)?.join(" ") ?? "" };
}

const twice = (result: unknown) => [result, result];
const containing = (text: string) => expect.stringContaining(text);
const TEXT = { text: ["On ", "staging."] };
const deployTo = (env: string) => ({ calls: [{ id: env, name: "deploy", json: JSON.stringify({ env }) }] });
const TURN = twice({ streamed: containing('"delta":"Live '), status: "done", stored: "Live on staging." });

const onFiles = async () => ({ store: { dir: ".thena" } });
async function onRedis() {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  return { store: { redis: redis.url } };
}

/** By the label of its row in the manual: a program, what makes the exports of its input.mjs, and the results of its two calls. */
const CASES: Record<string, [name: string, makeInput: () => Promise<object>, results: unknown]> = {
  "core, openai, guard, cache": [
    "agent",
    async () => {
      const model = await standIn(deployTo("production"), deployTo("staging"), TEXT);
      onTestFinished(() => {
        const results = model.requests.at(-1)!.body.messages.filter(({ role }: any) => role === "tool");
        expect(results.map(({ content }: any) => content.includes("Live on"))).toEqual([false, true]);
      });
      return { url: model.url };
    },
    [
      { pieces: TEXT.text, hits: 0 },
      { pieces: ["On staging."], hits: 3 },
    ],
  ],
  "anthropic, ai-sdk": [
    "providers",
    async () => ({ url: (await standIn(TEXT, TEXT, TEXT, TEXT)).url }),
    twice([TEXT.text, TEXT.text]),
  ],
  privacy: ["privacy", async () => ({}), twice({ answer: "ada@example.com", sent: containing("<email:") })],
  "on-demand, context-window": [
    "context",
    async () => ({}),
    twice({ found: containing("deploy"), paged: containing("read_result"), isTrimmed: true }),
  ],
  "resilience and store, in memory": ["resilience", async () => ({}), twice({ answer: "Backup.", isCharged: true })],
  "store, on files": ["store", async () => ({}), twice(["First."])],
  otel: ["otel", async () => ({}), twice(expect.arrayContaining(["invoke_agent Shipper", "execute_tool deploy"]))],
  "durable, on files": ["durable", onFiles, twice("Live on staging.")],
  "durable, on Redis": ["durable", onRedis, twice("Live on staging.")],
  "chat, on files": ["chat", onFiles, TURN],
  "chat, on Redis": ["chat", onRedis, TURN],
  "mcp, over HTTP": ["mcp", async () => ({ server: { url: (await httpServer()).url } }), twice("From MCP.")],
  "mcp, over stdio": ["mcp", async () => ({ server: overStdio() }), twice("From MCP.")],
  flow: ["flow", async () => ({}), twice("<!doctype html>")],
  "code-mode": ["code-mode", async () => ({}), twice("Live on staging.")],
  memory: ["memory", async () => ({}), twice("Live on staging.")],
  skills: ["skills", async () => ({}), twice("Live on staging.")],
  // `pnpm new-plugin` adds a plugin above this line.
};

/** What a program throws or gives where the manual says "No". */
const FAILURES = {
  "store, on files": "operation not permitted",
  "durable, on files": "operation not permitted, mkdir",
  "chat, on files": "operation not permitted, mkdir",
  "mcp, over HTTP": "The tools are: none.",
  "mcp, over stdio": "child_process.spawn method is not implemented",
  "code-mode": "The Worker method is not implemented",
  skills: "The folder /skills does not exist",
  flow: "WebSocketServer is not a constructor",
};

describe.each(Object.entries(RUNTIMES))("on %s", (runtime, run) => {
  test("the manual names the version that is tested", () => {
    expect(manual).toContain(`${runtime} ${VERSIONS[runtime.toLowerCase()]}`);
  });

  test.each(Object.entries(CASES))("the manual is right about %s", async (label, [name, makeInput, results]) => {
    const row = rowOf(label);
    const constants = Object.entries(await makeInput()).map(
      ([key, value]) => `export const ${key} = ${JSON.stringify(value)};`,
    );
    writeFileSync(join(project, "input.mjs"), constants.join("\n"));
    const running = run({ project, name, permissions: row.permissions });
    if (row[runtime].startsWith("No")) expect(String(await running.catch((error) => error))).toContain(FAILURES[label]);
    else expect(await running).toEqual(results);
  });
});
