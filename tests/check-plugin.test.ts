import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cache } from "@thenajs/cache";
import { contextWindow } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { thenaFlow } from "@thenajs/flow";
import { guard } from "@thenajs/guard";
import { mcp } from "@thenajs/mcp";
import { otel } from "@thenajs/otel";
import { fallback, rateLimit, retry, timeout } from "@thenajs/resilience";
import { expect, test } from "vitest";

const newDir = () => mkdtempSync(join(tmpdir(), "thena-"));
const fileServer = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

test.each(
  Object.entries({
    cache: () => cache({ tools: ["*"] }),
    cassette: () => cassette({ file: join(newDir(), "cassette.json"), mode: "record" }),
    contextWindow: () => ({ name: "window", chat: contextWindow({ maxTurns: 2, maxCharsPerTool: 100 }) }),
    durable: () => durable({ dir: newDir() }),
    fallback: () => fallback([scriptedProvider([])]),
    flow: () => thenaFlow({ port: 0 }),
    guard: () => guard({ ask: ["*"], approve: () => true, limits: { "*": 3 }, maxRepeats: 2 }),
    mcp: () => mcp({ command: process.execPath, args: [fileServer, newDir()] }),
    otel: () => otel({ content: true }),
    rateLimit: () => rateLimit({ requestsPerMinute: 100, tokensPerMinute: 10_000, concurrency: 1, tools: ["*"] }),
    retry: () => retry({ tools: ["*"] }),
    timeout: () => timeout({ chatMs: 60_000, toolMs: 60_000 }),
  }),
)("%s passes checkPlugin", async (_name, factory) => {
  await expect(checkPlugin(factory)).resolves.toBeUndefined();
});
