import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { anthropic } from "@thenajs/anthropic";
import { Agent, Thena } from "@thenajs/core";
import { otel } from "@thenajs/otel";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { standIn, stream } from "#support/stand-in";
import { TOKENS } from "#support/wire/format";
import { traced } from "./harness.js";

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();

afterEach(() => {
  exporter.reset();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

/** The output tokens on each span of a run that has any. */
async function tokensReportedBy(provider) {
  const app = await Thena.create(Agent({ provider, prompt: "Greet." })(class Greeter {})).use(otel());
  await app.run({ prompt: "Hi." });
  return exporter.getFinishedSpans().flatMap(({ attributes }) => attributes["gen_ai.usage.output_tokens"] ?? []);
}

test("a call through anthropic() reports its tokens on one span", async () => {
  const { url } = await standIn({ text: ["Hello"] });
  expect(await tokensReportedBy(anthropic({ model: "m", baseURL: url, apiKey: "key" }))).toEqual([TOKENS.completion]);
});

test("a call that is signed by the SDK's profile reports its tokens on one span", async () => {
  const folder = mkdtempSync(join(tmpdir(), "thena-profile-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = {
    configs: { authentication: { type: "user_oauth" } },
    credentials: { type: "oauth_token", access_token: "from-profile" },
  };
  for (const [name, json] of Object.entries(files)) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "default.json"), JSON.stringify(json), { mode: 0o600 });
  }
  for (const name of ["API_KEY", "AUTH_TOKEN", "BASE_URL", "PROFILE"]) vi.stubEnv(`ANTHROPIC_${name}`, undefined);
  vi.stubEnv("ANTHROPIC_CONFIG_DIR", folder);
  const { url } = await standIn({ text: ["Hello"] });
  const realFetch = fetch;
  vi.stubGlobal("fetch", (_, init) => realFetch(`${url}/v1/messages`, init));

  expect(await tokensReportedBy(anthropic({ model: "m" }))).toEqual([TOKENS.completion]);
});

test("a model call's span has the cache writes, the server's id and model, and the time to the first chunk", async () => {
  const usage = { input_tokens: 5, output_tokens: 1, cache_creation_input_tokens: 70 };
  const { url } = await standIn(
    stream(
      { type: "message_start", message: { id: "msg_7", model: "claude-x-20260101", usage } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "Hi." } },
      { type: "message_stop" },
    ),
  );
  const provider = anthropic({ model: "claude-x", baseURL: url });
  const { app, spans } = await traced(Agent({ name: "Desk", provider, prompt: "Help." })(class {}));
  const run = app.run({ prompt: "Hi" });
  run.onToken(() => {});
  await run;
  expect(spans("chat claude-x")[0]!.attributes).toMatchObject({
    "gen_ai.usage.cache_creation.input_tokens": 70,
    "gen_ai.response.id": "msg_7",
    "gen_ai.response.model": "claude-x-20260101",
    "gen_ai.response.time_to_first_chunk": expect.any(Number),
  });
});
