import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Thena } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { build } from "esbuild";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "#support/programs";
import { hasRedis } from "#support/redis";
import { agent, appWith, asksFor, call, spyTool, start, tempDir, useProgram, useRedis } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };
const program = useProgram("holder");
const unix = process.platform !== "win32";

async function written() {
  const dir = tempDir();
  const [journal, look] = [durable({ dir }), spyTool("look", () => "café", { readOnly: true })];
  const model = asksFor([call("look")]);
  const app = await appWith(agent("A", model, [look]), journal);
  await app.run(run);
  const file = join(dir, "r1.jsonl");
  return { app, journal, model, dir, file, text: readFileSync(file, "utf8") };
}

describe("a journal file", () => {
  test("that was cut off anywhere is resumed, and is valid afterwards", async () => {
    const { app, journal, file, text } = await written();
    const bytes = Buffer.from(text);
    const lineEnds = [...bytes.keys()].filter((at) => bytes[at] === 10);
    for (const length of [0, 3, 30, bytes.indexOf("é") + 1, ...lineEnds.flatMap((at) => [at - 1, at, at + 9])]) {
      writeFileSync(file, bytes.subarray(0, length));
      expect(await app.run(run)).toBe("café");
      expect(await journal.runs()).toMatchObject([{ status: "done" }]);
    }
  });

  const lines = (change) => (text) => change(text.split("\n")).join("\n");
  test.each([
    ["a changed character", (text) => text.replace("café", "cafe"), /damaged at line 5/],
    ["a lost line", lines((all) => all.toSpliced(2, 1)), /damaged at line 3/],
    ["a doubled line", lines((all) => all.toSpliced(2, 0, all[1])), /damaged at line 3/],
    ["a last line that is whole but wrong", (text) => text.replace('"done"', '"dune"'), /damaged at line 8/],
    ["somebody's notes", () => "buy milk", /damaged at line 1/],
    ["a newer format", (text) => text.replace('"version":2', '"version":3'), /has format 3.*Upgrade/],
  ])("with %s is refused, left as it was, and can be forgotten", async (_, spoil, message) => {
    const { app, journal, model, file, text } = await written();
    writeFileSync(file, spoil(text));
    const error = await app.run(run).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).toContain(file);
    expect([readFileSync(file, "utf8"), model.requests.length]).toEqual([spoil(text), 2]);
    expect(await journal.runs()).toEqual([{ runId: "r1", status: "unreadable" }]);
    await journal.forget("r1");
    expect(existsSync(file)).toBe(false);
  });

  test("is read as it was after an editor or git has added a BOM, CRLF and empty lines", async () => {
    const { app, model, file, text } = await written();
    writeFileSync(file, `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`);
    expect([await app.run(run), model.requests.length]).toEqual(["café", 2]);
  });

  test.runIf(unix)("that can grow no more stops the run before the next effect, and keeps its lines", async () => {
    const dir = tempDir();
    const options = JSON.stringify({ store: { dir }, filler: 20_000 });
    // The limit on file size cuts a write short as a full disk does.
    const full = start("sh", "-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, program, options);
    await full.prints("holding");
    const before = readFileSync(join(dir, "r1.jsonl"), "utf8");
    full.child.stdin.write("\n");
    expect((await full.ended).printed).toMatch(
      /^holding\nError: Could not write the journal in .*r1.jsonl: EFBIG.*\n$/,
    );
    expect(readFileSync(join(dir, "r1.jsonl"), "utf8")).toBe(before);

    const roomy = start(process.execPath, program, options);
    roomy.child.stdin.write("\n");
    expect((await roomy.ended).printed).toBe("holding\nacted\ndone\n");
  });

  test.runIf(unix)("is its owner's alone, holds no run.data, and has no lock left beside it", async () => {
    const dir = join(tempDir(), "new");
    const app = await appWith(agent("A", asksFor()), durable({ dir: pathToFileURL(dir) }));
    await app.run({ ...run, data: { tenant: "hidden" } });
    expect(statSync(join(dir, "r1.jsonl")).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(dir, "r1.jsonl"), "utf8")).not.toContain("hidden");
    expect(readdirSync(dir, { recursive: true }).sort()).toEqual(["locks", "r1.jsonl"]);
  });

  test("of format 1, paused on one answered and one open question, is resumed", async () => {
    const dir = tempDir();
    cpSync(fileURLToPath(new URL("fixtures/journal-v1", import.meta.url)), dir, { recursive: true });
    const journal = durable({ dir });
    const [look, deploy] = [spyTool("look"), spyTool("deploy", ({ env }) => `deployed ${env}`)];
    const model = asksFor([], []);
    const rules = guard({ ask: ["deploy"], approve: journal.approver });
    const app = await appWith(agent("A", model, [look, deploy]), journal, rules);

    const questions = await journal.pending();
    expect(questions).toMatchObject([{ runId: "r1", name: "deploy", args: { env: "production" } }]);
    await journal.answer(questions[0].id, true);
    const resumed = app.run(await journal.input("r1"));
    expect(await resumed).toBe("looked | deployed staging | deployed production");
    expect([look.calls, resumed.usage.tokens, resumed.state.notes.mine]).toEqual([[], 45, { seen: 1 }]);
  });
});

test.each(["../x", "a/b", "a\\b", "..", "", "x\0"])("the runId %j reaches no file", async (runId) => {
  const root = tempDir();
  const journal = durable({ dir: join(root, "in", "journals") });
  const app = await appWith(agent("A", asksFor()), journal);
  const report = { dir: join(root, "in", "report") };
  const uses = [
    app.run({ runId, prompt: "Go.", report }),
    journal.input(runId),
    journal.forget(runId),
    journal.pending(runId),
  ];
  await Promise.all(uses.map((use) => expect(use).rejects.toThrow(/"runId" must be/)));
  expect(readdirSync(root)).toEqual([]);
});

describe.runIf(hasRedis)("Redis", () => {
  const redis = useRedis();
  const connect = () => {
    const client = new Redis(redis.url);
    onTestFinished(() => client.disconnect());
    return client;
  };

  test("may be given as a client, which is left open", async () => {
    const client = connect();
    const journal = durable({ redis: client, prefix: "mine" });
    const app = await appWith(agent("A", asksFor()), journal);
    await app.run(run);
    await journal.forget("r1");
    await app.dispose();
    expect(await client.keys("mine*")).toEqual([]);
  });

  test("that gets each command twice, as after a reconnection, has a valid journal and takes an answer", async () => {
    const client = connect();
    const twice = {
      duplicate() {},
      eval: (...args: [string, number]) => client.eval(...args).then(() => client.eval(...args)),
    };
    const model = asksFor([call("look")]);
    const journal = durable({ redis: twice, prefix: "twice" });
    const rules = guard({ ask: ["look"], approve: journal.approver });
    const app = await appWith(agent("A", model, [spyTool("look")]), journal, rules);
    const { questions } = await app.run(run).catch((paused) => paused);
    await journal.answer(questions[0].id, true);
    await app.run(run);
    expect([await app.run(run), model.requests.length]).toEqual(["look done", 2]);
  });

  test("that is full stops the run before the next effect, and the run goes on later", async () => {
    const client = connect();
    onTestFinished(async () => void (await client.config("SET", "maxmemory", "0")));
    const mail = spyTool("mail");
    const fill = async () => {
      await client.config("SET", "maxmemory", "1");
      return { toolCalls: [call("mail")] };
    };
    const model = scriptedProvider([fill, { toolCalls: [call("mail")] }, "done"]);
    const journal = durable({ redis: redis.url, prefix: "full", lockMs: 100 });
    const app = await appWith(agent("A", model, [mail]), journal);
    await expect(app.run(run)).rejects.toThrow(/Could not write the journal in the Redis key full:journal:r1: OOM/);
    expect(mail.calls).toEqual([]);
    await client.config("SET", "maxmemory", "0");
    expect([await app.run(run), mail.calls.length]).toEqual(["done", 1]);
  });

  test("that is full can be given room by forget()", async () => {
    const client = connect();
    const journal = durable({ redis: client, prefix: "crowded" });
    await (await appWith(agent("A", asksFor()), journal)).run(run);
    onTestFinished(async () => void (await client.config("SET", "maxmemory", "0")));
    await client.config("SET", "maxmemory", "1");
    await journal.forget("r1");
    expect(await client.keys("crowded*")).toEqual([]);
  });

  test("that does not answer fails the run", async () => {
    const client = connect();
    onTestFinished(async () => void (await client.call("CLIENT", "UNPAUSE")));
    await client.call("CLIENT", "PAUSE", "60000", "WRITE");
    const app = await appWith(agent("A", asksFor()), durable({ redis: redis.url, prefix: "silent", lockMs: 100 }));
    await expect(app.run(run)).rejects.toThrow("Redis has not answered in 5000 ms");
  });

  test("that is down fails the run before any call", async () => {
    const model = asksFor();
    const app = await appWith(agent("A", model), durable({ redis: `redis://127.0.0.1:${await freePort()}` }));
    await expect(app.run(run)).rejects.toThrow(/Redis cannot be reached .*ECONNREFUSED/);
    expect(model.requests).toEqual([]);
  });
});

describe("the plugin", () => {
  test.each([
    [{ dirr: "x" }, /has no option "dirr"/],
    [{ dir: "x", redis: "redis://h" }, /Give one of them/],
    [{ redis: "localhost:6379" }, /"redis" must be a "redis:\/\/"/],
    [{ prefix: "x" }, /Give "redis" too/],
    [{ lockMs: 1 }, /"lockMs" must be whole milliseconds, from 100/],
  ])("refuses %j", (options, message) => {
    expect(() => durable(options)).toThrow(message);
  });

  test("must come before the guard, as must a cassette", async () => {
    for (const plugin of [durable({ dir: tempDir() }), cassette({ file: join(tempDir(), "c"), mode: "record" })]) {
      const app = await Thena.create(agent("A", asksFor())).use(guard());
      await expect(app.use(plugin)).rejects.toThrow(`"${plugin.name}" must come before "guard"`);
    }
  });

  test("passes on a call that is in no run, as does a cassette", async () => {
    const inv = { name: "deploy", args: {}, run: {}, ctx: {}, meta() {} };
    expect(await durable({ dir: tempDir() }).tool(inv, async () => "ran")).toBe("ran");
    expect(await cassette({ file: join(tempDir(), "c"), mode: "record" }).tool(inv, async () => "ran")).toBe("ran");
  });

  test("keeps the rules of plugins", async () => {
    const dir = tempDir();
    await expect(checkPlugin(() => durable({ dir }))).resolves.toBeUndefined();
    await expect(checkPlugin(() => cassette({ file: join(dir, "c.json"), mode: "record" }))).resolves.toBeUndefined();
  });

  test("works where neither ioredis nor bullmq is installed, and says what Redis needs", async () => {
    const outfile = join(tempDir(), "holder.mjs");
    await build({
      entryPoints: [program],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
    });
    const onFiles = start(process.execPath, outfile, JSON.stringify({ store: { dir: tempDir() } }));
    onFiles.child.stdin.write("\n");
    expect((await onFiles.ended).printed).toBe("holding\nacted\ndone\n");
    const onRedis = start(
      process.execPath,
      outfile,
      JSON.stringify({ store: { redis: `redis://127.0.0.1:${await freePort()}` } }),
    );
    expect((await onRedis.ended).printed).toMatch(/npm i ioredis/);
  });
});
