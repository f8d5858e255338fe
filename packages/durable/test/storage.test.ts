import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Thena } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory, update } from "@thenajs/store";
import { redis as redisStore } from "@thenajs/store/redis";
import { build } from "esbuild";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "#support/programs";
import { hasRedis } from "#support/redis";
import { agent, appWith, asksFor, call, linesOf, spyTool, start, tempDir, useProgram, useRedis } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };
const program = useProgram("holder");
const unix = process.platform !== "win32";

async function written() {
  const dir = tempDir();
  const [journal, look] = [durable({ dir }), spyTool("look", () => "café", { readOnly: true })];
  const model = asksFor([call("look")]);
  const app = await appWith(agent("A", model, [look]), journal);
  await app.run(run);
  const file = logFileIn(dir);
  return { app, journal, model, dir, file, text: readFileSync(file, "utf8") };
}

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((file) => statSync(file).isFile());
const logFileIn = (dir) => filesIn(dir).find((file) => file.includes("run_r1"));

describe("a journal on files", () => {
  test("that was cut off anywhere is resumed, and is valid afterwards", async () => {
    const { app, journal, file, text } = await written();
    const bytes = Buffer.from(text);
    const lineEnds = [...bytes.keys()].filter((at) => bytes[at] === 10);
    for (const length of [0, 3, 30, bytes.indexOf("é") + 1, ...lineEnds.flatMap((at) => [at - 1, at, at + 9])]) {
      writeFileSync(file, bytes.subarray(0, length));
      expect(await app.run(run)).toBe("café");
      expect((await linesOf(journal)).at(-1)).toContain('"status":"done"');
    }
  });

  test("with a changed character is refused, left as it was, and can be forgotten", async () => {
    const { app, journal, model, file, text } = await written();
    const spoiled = text.replace("café", "cafe");
    writeFileSync(file, spoiled);
    await expect(app.run(run)).rejects.toThrow(`${file} is damaged at line`);
    expect([readFileSync(file, "utf8"), model.requests.length]).toEqual([spoiled, 2]);
    await journal.forget("r1");
    expect(existsSync(file)).toBe(false);
  });

  test.runIf(unix)("that can grow no more stops the run before the next effect, and keeps its lines", async () => {
    const dir = tempDir();
    const options = JSON.stringify({ store: { dir }, filler: 20_000 });
    // The limit on file size cuts a write short as a full disk does.
    const full = start("sh", "-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, program, options);
    await full.prints("holding");
    const before = await linesOf(durable({ dir }));
    full.child.stdin.write("\n");
    expect((await full.ended).printed).toMatch(/^holding\nError: Could not write the journal of run "r1": .*\n$/);
    expect(await linesOf(durable({ dir }))).toEqual(before);

    const roomy = start(process.execPath, program, options);
    roomy.child.stdin.write("\n");
    expect((await roomy.ended).printed).toBe("holding\nacted\ndone\n");
  });

  test.runIf(unix)("is its owner's alone, and holds no run.data", async () => {
    const dir = join(tempDir(), "new");
    const app = await appWith(agent("A", asksFor()), durable({ dir: pathToFileURL(dir) }));
    await app.run({ ...run, data: { tenant: "hidden" } });
    expect(readFileSync(logFileIn(dir), "utf8")).toContain("Go.");
    for (const file of filesIn(dir)) {
      expect(statSync(file).mode & 0o777).toBe(0o600);
      expect(readFileSync(file, "utf8")).not.toContain("hidden");
    }
  });

  test("is its own, though another run's id differs only in case", async () => {
    const journal = durable({ dir: tempDir() });
    const app = await appWith(agent("A", asksFor()), journal);
    for (const runId of ["Ab", "aB"]) await app.run({ runId, prompt: runId });
    await journal.forget("aB");
    expect(await journal.input("Ab")).toMatchObject({ prompt: "Ab" });
  });
});

describe("one bad log in a store", () => {
  async function twoPaused() {
    const journal = durable({ store: memory() });
    const rules = guard({ ask: ["deploy"], approve: journal.approver });
    const app = await appWith(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]), journal, rules);
    for (const runId of ["r1", "r2"]) await app.run({ ...run, runId }).catch(() => {});
    return { journal, app };
  }

  test.each([
    ["a head that is no JSON", () => ({ head: "{" }), /damaged in its head/],
    ["a newer format", ({ head }) => ({ head: head.replace('"version":3', '"version":4') }), /has format 4.*Upgrade/],
  ])("with %s is refused, hides no other, and can be forgotten", async (_, spoil, message) => {
    const { journal, app } = await twoPaused();
    const { version } = await update(journal.store, "run:r1", spoil);
    await expect(app.run(run)).rejects.toThrow(message);
    await expect(journal.pending("r1")).rejects.toThrow(message);
    expect(await journal.store.read("run:r1")).toMatchObject({ version });
    expect(await journal.pending({ limit: 1 })).toMatchObject([{ runId: "r2" }]);
    expect(await journal.runs({ status: "unreadable" })).toEqual([{ runId: "r1", status: "unreadable" }]);
    await journal.forget("r1");
    expect(await journal.runs()).toMatchObject([{ runId: "r2" }]);
  });

  test("with a line that is no JSON is refused", async () => {
    const { journal, app } = await twoPaused();
    await update(journal.store, "run:r1", () => ({ keep: 1, append: ["buy milk"] }));
    await expect(app.run(run)).rejects.toThrow(/"r1" is damaged at line 2/);
  });
});

test("a write that would pass the limit fails the run, and the journal stays readable", async () => {
  const journal = durable({ store: memory() });
  const dump = spyTool("dump", () => "huge");
  const app = await appWith(agent("A", asksFor([call("dump")]), [dump]), journal);
  // The result's entry is swapped for a long one that costs no memory until it is read.
  const { stringify } = JSON;
  const spy = vi.spyOn(JSON, "stringify");
  spy.mockImplementation((value, ...rest) =>
    value?.output?.content === "huge" ? " ".repeat(500 * 2 ** 20) : stringify(value, ...rest),
  );
  onTestFinished(() => spy.mockRestore());
  await expect(app.run(run)).rejects.toThrow(/^The journal of run "r1" .* limit of 500 MiB/);
  expect(await journal.runs()).toMatchObject([{ status: "failed" }]);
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
    const once = redisStore(connect(), { prefix: "twice" });
    const twice = { ...once, write: (key, change) => once.write(key, change).then(() => once.write(key, change)) };
    const model = asksFor([call("look")]);
    const journal = durable({ store: twice });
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
    await expect(app.run(run)).rejects.toThrow(/Could not write the journal of run "r1": .*OOM/);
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
    await expect(app.run(run)).rejects.toThrow(/no answer in|not answered in 5000 ms/);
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
    [{ dir: "x", store: memory() }, /"store" or in "dir"/],
    [{ store: "postgres://h" }, /"store" must be a store from @thenajs\/store/],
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
    expect((await onRedis.ended).printed).toMatch(/npm install ioredis/);
  });
});
