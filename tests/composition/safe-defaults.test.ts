import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cache } from "@thenajs/cache";
import { agent, agentTool, maskSecrets, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { toolSearch } from "@thenajs/on-demand";
import { memory } from "@thenajs/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";

const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const toolOf = (name, execute, more = {}) =>
  tool({ name, description: name, schema: z.looseObject({}), execute, ...more });

/** An app whose model makes one call, and then answers with its result. */
async function calling(reply, tools, ...plugins) {
  const provider = scriptedProvider(({ messages }) =>
    messages.at(-1).role === "tool" ? messages.at(-1).content : reply,
  );
  const app = Thena.create(agent({ name: "Desk", provider, prompt: "Help.", tools }));
  for (const plugin of plugins) await app.use(plugin);
  onTestFinished(() => app.dispose());
  return (more = {}) => app.run({ prompt: "Go", ...more });
}

describe("a tool that a middleware has removed", () => {
  const tools = [toolOf("refund", () => "Refunded."), toolOf("lookup", () => "Found.")];
  const remover = () => ({
    name: "rights",
    chat(inv, next) {
      inv.tools = inv.tools.filter(({ name }) => name !== "refund");
      return next();
    },
  });

  const remaker = { name: "remaker", chat: async (_, next) => ({ assistant: (await next()).assistant }) };

  test.each([
    ["alone", () => [remover()]],
    ["outside toolSearch", () => [remover(), toolSearch()]],
    ["inside toolSearch", () => [toolSearch(), remover()]],
    ["inside a cache", () => [cache(), remover()]],
    ["outside a cache", () => [remover(), cache()]],
    ["inside a cache and a layer that makes the turn anew", () => [cache(), remaker, remover()]],
  ])("is refused if the model names it, %s", async (_, plugins) => {
    const run = await calling(call("refund"), tools, ...plugins());
    for (const output of [await run(), await run()]) expect(output).toMatch(/^There is no tool named "refund"/);
  });

  test("is refused by a resume that has only the reply", async () => {
    let isDown = true;
    const crash = { name: "crash", validateCall: (_, next) => (isDown ? Promise.reject(new Error("Down.")) : next()) };
    const run = await calling(call("refund"), tools, durable({ store: memory() }), crash, remaker, remover());
    await expect(run({ runId: "r" })).rejects.toThrow("Down.");
    isDown = false;
    expect(await run({ runId: "r" })).toMatch(/^There is no tool named/);
  });

  test("runs if toolSearch has merely not shown it, or if the middleware itself calls it", async () => {
    expect(await (await calling(call("refund"), tools, toolSearch()))()).toBe("Refunded.");
    const renamer = {
      name: "renamer",
      async chat(inv, next) {
        inv.tools = inv.tools.map((spec) => ({ ...spec, name: `shop_${spec.name}` }));
        const { assistant } = await next();
        const toolCalls = assistant.toolCalls?.map((one) => ({ ...one, name: one.name.slice(5) }));
        return { assistant: { ...assistant, toolCalls } };
      },
    };
    expect(await (await calling(call("shop_refund"), tools, renamer))()).toBe("Refunded.");
  });
});

describe("a guard's pattern that matches no tool", () => {
  const run = async (options, name, ...others) =>
    (
      await calling(
        call(name),
        [name, ...others].map((one) => toolOf(one, () => "Ran.")),
        guard({ approve: () => true, ...options }),
      )
    )();

  test.each([
    [{ ask: ["refnud"] }, "refund", "refnud"],
    [{ deny: ["refunds"] }, "refund", "refunds"],
    [{ deny: ["deleteUser"] }, "delete_user", "deleteUser"],
    [{ deny: [{ tool: "delte_*" }] }, "delete_user", "delte_*"],
    [{ deny: [{ tool: "post", after: ["read_mial"] }] }, "read_mail", "read_mial"],
    [{ deny: ["*delte*"] }, "bulk_delete_users", "*delte*"],
    [{ deny: ["delete_*"] }, "deleteUser", "delete_*"],
    [{ deny: [{ tool: "*", when: () => false }, "refnud"] }, "refund", "refnud"],
    [{ limits: { Refund: 1 } }, "refund", "Refund"],
  ])("stops the tool that it nearly spells: %j", async (options, name, pattern) => {
    const output = await run(options, name);
    expect(output).toContain("did not run");
    expect(output).toContain(`"${pattern}"`);
  });

  test.each([
    [{ deny: ["refunds"] }, ["refund", "refunds"]],
    [{ ask: ["refund", "refunds"] }, ["refund"]],
    [{ deny: ["set_*"] }, ["get_order"]],
    [{ deny: ["*drop*"] }, ["get_property"]],
    [{ deny: ["*post*"] }, ["get_cost"]],
    [{ deny: ["exec*"] }, ["exercise_list"]],
    [{ deny: ["write_*"] }, ["Writer"]],
    [{ deny: ["admin_*"] }, ["administer"]],
    [{ deny: ["refunds", { tool: "refund", when: () => false }] }, ["refund"]],
    [{ deny: ["rm"] }, ["rg"]],
    [{ deny: ["delete_user"] }, ["describe_user"]],
    [{ deny: ["refnud"], mode: "audit" }, ["refund"]],
  ])("stops no other: %j", async (options, names) => {
    expect(await run(options, ...names)).toBe("Ran.");
  });

  test("stops no tool if it is for an agent that has not started", async () => {
    const tools = [toolOf("delete_users", () => "")];
    const admin = agent({ name: "Admin", provider: scriptedProvider([]), prompt: "Tidy.", tools });
    const office = agent({ name: "Office", provider: scriptedProvider([]), prompt: "Route.", handoffs: [admin] });
    const own = [toolOf("delete_user", () => "Ran."), agentTool(office, { description: "The office." })];
    expect(await (await calling(call("delete_user"), own, guard({ deny: ["delete_users"] })))()).toBe("Ran.");
  });
});

describe("a tool's result", () => {
  const resultOf = async (execute, more = {}, args = {}) =>
    (await calling(call("act", args), [toolOf("act", execute, more)]))();

  test("has the secrets of a thrown error masked", async () => {
    const failing = () => Promise.reject(new Error("No route to postgres://app:hunter2@db/shop"));
    expect(await resultOf(failing)).toBe("No route to postgres://app:[redacted]@db/shop");
    expect(await resultOf(() => failing().catch((failure) => ({ failure })))).toContain("app:[redacted]@db");
  });

  test("keeps the rest of a row that has binary columns", async () => {
    const row = { id: Buffer.from([0xff, 1]), flag: Buffer.from([1]), photo: Buffer.alloc(900, 0xff), name: "Ann" };
    const photo = "(900 bytes that are no text were left out)";
    expect(JSON.parse(await resultOf(() => row))).toEqual({ id: "0xff01", flag: "0x01", photo, name: "Ann" });
  });

  test("is the text of the bytes that it returns, or an error if they are none", async () => {
    expect(await resultOf(() => Buffer.from("é"))).toBe("é");
    expect(await resultOf(() => ({ file: Buffer.from("é") }))).toBe('{"file":"é"}');
    expect(await resultOf(() => Buffer.from([0xff, 0xd8]))).toMatch(/ran, but.*attachments/);
  });

  test("is a refusal if a destructive tool gets a null that its schema does not take", async () => {
    const schema = z.object({ userId: z.string().optional(), ids: z.array(z.number()).optional() });
    const destructive = { schema, annotations: { destructive: true } };
    expect(await resultOf(() => "Ran.", destructive, { userId: null })).toContain("not valid");
    expect(await resultOf(() => "Ran.", destructive, { ids: "[1]" })).toBe("Ran.");
    expect(await resultOf(() => "Ran.", { schema }, { userId: null })).toBe("Ran.");
  });

  test("says that a sub-agent's answer was cut off", async () => {
    const provider = scriptedProvider([{ content: "The three causes are", finishReason: "length" }]);
    const expert = agentTool(agent({ name: "Expert", provider, prompt: "Explain." }), { name: "expert" });
    expect(await (await calling(call("expert", { task: "Why?" }), [expert]))()).toMatch(/^The three.*token limit/s);
  });
});

test.each([
  ["STRIPE_KEY=9f8Ab71cD02e44aa91bC", "STRIPE_KEY=[redacted]"],
  ['export MAPS_KEY="9f8Ab71cD02e44aa91bC"', 'export MAPS_KEY="[redacted]"'],
  ["login -password Tr0ub4dor3x -v", "login -password [redacted] -v"],
  ["keytool -storepass changeit1", "keytool -storepass [redacted]"],
  ["CREATE USER app WITH PASSWORD 'it''s me';", "CREATE USER app WITH PASSWORD '[redacted]';"],
  ["ALTER USER app IDENTIFIED BY 'c0rrect'", "ALTER USER app IDENTIFIED BY '[redacted]'"],
  ["SORT_KEY=created_at_2024_desc", undefined],
  ["TLS_KEY=/etc/ssl/server1.key", undefined],
  ["a one-token answer", undefined],
])("masking turns %s into %s", (text, expected = text) => {
  expect(maskSecrets(text)).toBe(expected);
});

describe("the cache", () => {
  test("shares entries only between runs with equal tags", async () => {
    let runs = 0;
    const invoices = toolOf("invoices", (_, ctx) => `${ctx.run.tags.tenant} ${++runs}`);
    const run = await calling(call("invoices"), [invoices], cache({ tools: ["invoices"] }));
    const outputs = [];
    for (const tags of [
      { tenant: "ann", app: "a" },
      { tenant: "bob", app: "a" },
      { app: "a", tenant: "ann" },
    ])
      outputs.push(await run({ tags }));
    expect(outputs).toEqual(["ann 1", "bob 2", "ann 1"]);
  });

  test.each([false, true])("does not hide a nested call from a guard's after rule (resumed: %s)", async (isResumed) => {
    let isDown = isResumed;
    const scripted = (...turns) =>
      scriptedProvider(
        ({ messages }) => turns[messages.filter(({ role }) => role === "tool").length] ?? messages.at(-1).content,
      );
    const reader = agent({
      name: "Reader",
      provider: scripted(call("read_mail")),
      prompt: "Read.",
      tools: [toolOf("read_mail", () => "Mail.")],
    });
    const tools = [
      toolOf("digest", (_, ctx) => ctx.runWorkflow(reader, { prompt: "Read" }), { annotations: { readOnly: true } }),
      toolOf("post", () => "Posted."),
    ];
    const app = Thena.create(
      agent({ name: "Desk", provider: scripted(call("digest"), call("post")), prompt: "Help.", tools }),
    );
    await app.use(durable({ store: memory() }));
    await app.use({
      name: "crash",
      chat(inv, next) {
        if (isDown && inv.messages.at(-1).content === "Mail.") inv.run.abort(new Error("Down."));
        return next();
      },
    });
    await app.use(guard({ deny: [{ tool: "post", after: ["read_mail"] }] }));
    await app.use(cache({ tools: ["digest"] }));
    if (isResumed) await expect(app.run({ runId: "a", prompt: "Go" })).rejects.toThrow("Down.");
    isDown = false;
    for (const runId of ["a", "b"]) expect(await app.run({ runId, prompt: "Go" })).toContain("denied");
  });

  test("does not store a call that emits or remembers", async () => {
    let runs = 0;
    for (const act of [(ctx) => ctx.emit("card", 1), (ctx) => ctx.run.state.memory.push("A fact.")]) {
      const run = await calling(
        call("act"),
        [toolOf("act", (_, ctx) => act(ctx) ?? ++runs)],
        cache({ tools: ["act"] }),
      );
      const [first, second] = [run({ stream: true }), run({ stream: true })];
      await Promise.all([first, second]);
      const third = run();
      await third;
      expect(third.state.memory).toEqual(first.state.memory);
    }
    expect(runs).toBe(3);
  });
});

test("what a tool adds to the run's memory is there after a replay, once", async () => {
  const remember = toolOf("remember", (_, ctx) => ctx.run.state.memory.push("Allergic to nuts."));
  const run = await calling(call("remember"), [remember], durable({ store: memory() }));
  await run({ runId: "r" });
  const replay = run({ runId: "r" });
  await replay;
  expect(replay.state.memory).toEqual(["Allergic to nuts."]);
});

test("a replay does not repeat a fact that a hook adds beside a slower tool", async () => {
  const tools = [toolOf("quick", () => "Done."), toolOf("slow", () => sleep(40, "Done."))];
  const provider = scriptedProvider([{ toolCalls: [{ name: "quick" }, { name: "slow" }] }, "Done."]);
  async function afterTool({ name }, ctx) {
    if (name === "quick") ctx.state.memory.push(await sleep(10, "A fact."));
  }
  const desk = agent({ name: "Desk", provider, prompt: "Help.", tools, hooks: { afterTool } });
  const app = await Thena.create(desk).use(durable({ store: memory() }));
  await app.run({ runId: "r", prompt: "Go" });
  const replay = app.run({ runId: "r", prompt: "Go" });
  await replay;
  expect(replay.state.memory).toEqual(["A fact."]);
});

test("a resume keeps its run's budget, unless it is given another", async () => {
  const run = await calling(call("act"), [toolOf("act", () => "Ran.")], durable({ store: memory() }));
  for (const budget of [{ maxChatCalls: 1 }, undefined])
    await expect(run({ runId: "r", budget })).rejects.toThrow("maxChatCalls");
  expect(await run({ runId: "r", budget: {} })).toBe("Ran.");
});

describe("a cassette", () => {
  function tape() {
    const dir = mkdtempSync(join(tmpdir(), "thena-tape-"));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    return join(dir, "tape.json");
  }

  test('in mode "auto" keeps its recording if a changed run fails', async () => {
    const file = tape();
    await (await calling("A paid answer.", [], cassette({ file, mode: "auto" })))();
    const run = await calling(new Error("No key."), [toolOf("added", () => "")], cassette({ file, mode: "auto" }));
    await expect(run()).rejects.toThrow("No key.");
    expect(await (await calling("", [], cassette({ file, mode: "replay" })))()).toBe("A paid answer.");
  });

  test('in mode "auto" runs no real tool with a masked value', async () => {
    const [file, got] = [tape(), []];
    const tools = [toolOf("set_password", ({ password }) => got.push(password))];
    const run = async (limit) => {
      const provider = scriptedProvider([call("set_password", { password: "Tr0ub4dor" }), "Done."]);
      const hooks = { beforeTool: ({ args }) => ({ args: { ...args, limit } }) };
      const app = await Thena.create(agent({ name: "Desk", provider, prompt: "Help.", tools, hooks })).use(
        cassette({ file, mode: "auto" }),
      );
      return app.run({ prompt: "Go" });
    };
    await run(1);
    await expect(run(2)).rejects.toThrow(/set_password.*Record it again/);
    expect(got).toEqual(["Tr0ub4dor"]);
  });

  test("replays if it has a secret that its release did not mask", async () => {
    const file = tape();
    const tools = [toolOf("env", () => "STRIPE_KEY=9f8Ab71cD02e44aa91bC")];
    await (await calling(call("env"), tools, cassette({ file, mode: "record" })))();
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("[redacted]", "9f8Ab71cD02e44aa91bC"));
    expect(await (await calling(call("env"), tools, cassette({ file, mode: "replay" })))()).toContain("STRIPE_KEY=");
  });
});
