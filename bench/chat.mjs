// CPU per streamed reply of @thenajs/chat, against a hand-written relay and the AI SDK. Each contender is a server
// process of its own. This process is the model server and the readers, and its CPU is not counted.
import assert from "node:assert/strict";
import { execSync, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { REPLY, startModelServer } from "./chat/model-server.mjs";
import { median, show } from "./figures.mjs";

const READERS = 100;
const TARGET = 1.8;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean" },
    rounds: { type: "string" },
    "token-ms": { type: "string", default: "20" },
    redis: { type: "string" },
    postgres: { type: "string" },
  },
});
const rounds = Number(values.rounds ?? (values.quick ? 1 : 5));
const others = ["files", ...["redis", "postgres"].filter((name) => values[name]), ...(values.quick ? [] : ["ai"])];
const names = ["relay", ...(positionals.length ? positionals : others)];

if (names.includes("ai") && !existsSync(new URL("node_modules/@ai-sdk/openai-compatible", import.meta.url))) {
  execSync("npm install --no-package-lock --ignore-scripts --no-audit --no-fund", {
    cwd: new URL(".", import.meta.url),
    stdio: "inherit",
  });
}

const dir = mkdtempSync(join(tmpdir(), "thena-chat-bench-"));
process.on("exit", () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
const model = await startModelServer();

async function start(name) {
  const settings = JSON.stringify({ name, baseURL: model.url, dir, redis: values.redis, postgres: values.postgres });
  const child = fork(new URL("chat/server.mjs", import.meta.url), [settings]);
  child.on("exit", (code) => assert.fail(`The server "${name}" exited with code ${code}.`));
  // A server may still be writing to the folder that is about to be removed.
  process.prependListener("exit", () => child.kill("SIGKILL"));
  const [port] = await once(child, "message");
  const cpu = async () => {
    child.send("cpu");
    return (await once(child, "message"))[0];
  };
  return { name, port, cpu, samples: [] };
}

async function readReply(port, id) {
  const messages = [{ id: randomUUID(), role: "user", parts: [{ type: "text", text: "Where is my order?" }] }];
  const headers = { "content-type": "application/json" };
  const posted = request(`http://127.0.0.1:${port}/api/chat`, { method: "POST", headers });
  const [response] = await once(posted.end(JSON.stringify({ id, messages })), "response");
  const events = (await text(response)).match(/(?<=^data: )\{.*/gm).map((line) => JSON.parse(line));
  assert.equal(events.map(({ delta = "" }) => delta).join(""), REPLY);
  assert.equal(events.at(-1).type, "finish");
}

/** CPU milliseconds for each reply. Every reply begins a new thread. */
async function sample({ port, cpu }) {
  const before = await cpu();
  await Promise.all(Array.from({ length: READERS }, () => readReply(port, randomUUID())));
  return ((await cpu()) - before) / 1000 / READERS;
}

const servers = await Promise.all(names.map(start));
// The warm-up does not wait between tokens. Code that runs once for each reply needs a few thousand replies before V8
// has finished optimising it, and until then the compiler's own CPU would be counted.
const warmUpRounds = values.quick ? 3 : 30;
for (const server of servers) for (let round = 0; round < warmUpRounds; round++) await sample(server);
model.tokenMs = Number(values["token-ms"]);
for (let round = 0; round < rounds; round++) {
  for (const index of servers.keys()) {
    const server = servers[(index + round) % servers.length];
    server.samples.push(await sample(server));
  }
}

console.log(
  `${READERS} readers, a token every ${model.tokenMs} ms. The handler's target is ${TARGET} times the relay.\n`,
);
console.log("| Server | CPU ms for a reply | Times the relay | Range over the rounds |\n| --- | --: | --: | --: |");
for (const { name, samples } of servers) {
  const ratios = samples.map((ms, round) => ms / servers[0].samples[round]);
  const range = `${show(Math.min(...ratios))} to ${show(Math.max(...ratios))}`;
  console.log(`| ${name} | ${show(median(samples))} | ${show(median(ratios))} | ${range} |`);
}
process.exit();
