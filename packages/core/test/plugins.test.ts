import { Thena } from "@thenajs/core";
import { describe, expect, test, vi } from "vitest";
import { calls, failure, gate, never, says, setup, tick, toolOf } from "./kit.js";

const wraps = (name, order) => {
  const layer = async (_inv, next) => {
    order.push(`${name} in`);
    const result = await next();
    order.push(`${name} out`);
    return result;
  };
  return { name, chat: layer };
};
const newApp = (options = {}) => Thena.create(says("Main", "done"), options);

describe("use", () => {
  test("plugins wrap in the order of the calls, awaited or not, however long their setup takes", async () => {
    const order = [];
    const app = newApp();
    app.use({ ...wraps("slow", order), setup: () => tick() });
    app.use(wraps("quick", order));
    await app.run({ prompt: "Go." });
    expect(order).toEqual(["slow in", "quick in", "quick out", "slow out"]);
  });

  test("setup has run once when use resolves to the app, and every method has the plugin as this", async () => {
    const seen = [];
    const note = (what) =>
      function (_inv, next) {
        seen.push([what, this === plugin]);
        return next?.();
      };
    const names = ["setup", "run", "chat", "tool", "dispose", "onEvent"];
    const plugin = { name: "all", ...Object.fromEntries(names.map((name) => [name, note(name)])) };
    const { app, run } = await setup({ turns: [calls("t"), "ok"], tools: [toolOf("t", () => "")] });
    expect(await app.use(plugin)).toBe(app);
    expect(seen).toEqual([["setup", true]]);
    await run();
    await app.dispose();
    expect(new Set(seen.map(([what]) => what))).toEqual(new Set(names));
    expect(seen.filter(([what, same]) => what === "setup" || !same)).toHaveLength(1);
  });

  test("a throw in setup rejects, names the plugin, keeps the cause and installs nothing", async () => {
    const cause = new Error("no socket");
    const plugin = { name: "db", setup: () => Promise.reject(cause), chat: vi.fn(), dispose: vi.fn() };
    const app = newApp();
    await expect(app.use(plugin)).rejects.toMatchObject({ message: expect.stringMatching(/"db".*no socket/), cause });
    expect(await app.run({ prompt: "Go." })).toBe("done");
    await app.dispose();
    expect(plugin.chat).not.toHaveBeenCalled();
    expect(plugin.dispose).not.toHaveBeenCalled();
  });

  test.each([
    [{ name: "late", setup: () => tick().then(() => Promise.reject(new Error("boom"))) }, /boom/],
    [{ name: "empty" }, /does nothing/],
  ])("a run that starts while a use is pending fails with it", async (plugin, message) => {
    const app = newApp();
    app.use(plugin);
    await expect(app.run({ prompt: "Go." })).rejects.toThrow(message);
  });

  test.each([
    [undefined, /an object with a name/],
    [{ chat() {} }, /"plugin.name" must be/],
    [{ name: "idle", onevent() {} }, /"idle" does nothing.*onEvent/],
    [{ name: "odd", chat: "yes" }, /"odd".*chat" must be a function/],
    [async (_inv, next) => next(), /use\(\{ name, chat \}\)/],
    [Promise.resolve({}), /Await it/],
  ])("what is no plugin is refused with the cure", async (plugin, message) => {
    await expect(newApp().use(plugin)).rejects.toThrow(message);
  });

  test("it is refused after the first run, and after dispose", async () => {
    const [ran, disposed] = [newApp(), newApp()];
    const running = ran.run({ prompt: "Go." });
    await expect(ran.use(wraps("late", []))).rejects.toThrow(/"late" after the first run/);
    expect(await running).toBe("done");
    await disposed.dispose();
    await expect(disposed.use(wraps("late", []))).rejects.toThrow(/after dispose/);
  });

  test.each([
    [{ after: ["b"] }, {}],
    [{}, { before: ["a"] }],
  ])("the use that breaks a declared order rejects", async (a, b) => {
    const [first, second] = [
      { ...wraps("a", []), ...a },
      { ...wraps("b", []), ...b },
    ];
    const app = await newApp().use(first);
    await expect(app.use(second)).rejects.toThrow(/"b" must come before "a"/);
    await expect((await newApp().use(second)).use(first)).resolves.toBeDefined();
  });

  test("plugins of one name, and the config's log, all get the same events", async () => {
    const [one, two, logged] = [[], [], []];
    const app = newApp({ log: (event) => logged.push(event) });
    await app.use({ name: "same", onEvent: (event) => one.push(event) });
    await app.use({ name: "same", onEvent: (event) => two.push(event) });
    await app.run({ prompt: "Go." });
    expect(logged).toHaveLength(4);
    expect([one, two]).toEqual([logged, logged]);
  });
});

describe("dispose", () => {
  test("it goes in reverse order, past those that throw, and only once", async () => {
    const order = [];
    const app = newApp();
    for (const name of ["a", "b", "c"]) {
      const dispose = () => {
        order.push(name);
        if (name !== "a") throw new Error(`${name} broke`);
      };
      await app.use({ name, dispose });
    }
    const error = await failure(app.dispose());
    expect(error).toBeInstanceOf(AggregateError);
    expect(error.errors.map((one) => one.message)).toEqual(["c broke", "b broke"]);
    await app.dispose();
    expect(order).toEqual(["c", "b", "a"]);
  });

  test("it lets runs finish for drainMs, aborts the rest, and refuses new ones", async () => {
    const answer = gate();
    const { app, run } = await setup({ turns: [() => answer.opened, never] });
    const [finishes, hangs] = [run(), run()];
    await tick();
    const disposed = app.dispose({ drainMs: 30 });
    answer.open("in time");
    const state = { history: [{ role: "user", content: "kept" }] };
    const refused = run({ state });
    await expect(refused).rejects.toThrow(/after dispose/);
    expect(refused.state.history).toEqual(state.history);
    await disposed;
    expect(await finishes).toBe("in time");
    await expect(hangs).rejects.toMatchObject({ name: "AbortError" });
  });

  test("it waits for a pending setup, and await using calls it", async () => {
    const dispose = vi.fn();
    {
      await using app = newApp();
      app.use({ name: "slow", setup: tick, dispose });
    }
    expect(dispose).toHaveBeenCalledOnce();
  });
});

describe("the run wrapper", () => {
  test("it sees the frozen input, can load a conversation, and the handle settles after it", async () => {
    const order = [];
    const run = async (inv, next) => {
      expect(() => Object.assign(inv.input, { prompt: "other" })).toThrow();
      inv.run.state.history.push({ role: "user", content: `before ${inv.input.prompt}` });
      inv.run.onDispose(() => order.push("cleaned"));
      const output = await next();
      await tick();
      order.push("saved");
      return `${output}!`;
    };
    const app = await setup({ plugins: [{ name: "store", run }] });
    order.push(await app.run());
    expect(order).toEqual(["saved", "cleaned", "done!"]);
    expect(app.provider.requests[0].messages.map((message) => message.content)).toEqual(["Work.", "before Go.", "Go."]);
  });

  test("it may recover from a failure, but not from an abort or an interrupt", async () => {
    const plugins = [{ name: "soft", run: (_inv, next) => next().catch(() => "sorry") }];
    const { run } = await setup({ turns: [new Error("down"), never], plugins });
    expect(await run()).toBe("sorry");
    await expect(run({ budget: { maxChatCalls: 0 } })).rejects.toMatchObject({ limit: "maxChatCalls" });
    const aborted = run();
    await tick();
    aborted.abort("stop");
    expect(await failure(aborted)).toBe("stop");
  });

  test("one that swallows a failure and gives nothing does not pass for a success", async () => {
    const cause = new Error("down");
    const { run } = await setup({
      turns: [cause],
      plugins: [{ name: "p", run: (_inv, next) => next().catch(() => {}) }],
    });
    await expect(run()).rejects.toMatchObject({ message: expect.stringContaining('"p" returned undefined'), cause });
  });

  test("it does not wrap nested runs", async () => {
    const wrapper = vi.fn((_inv, next) => next());
    const tools = [toolOf("ask", (_args, ctx) => ctx.runWorkflow(says("Inner", "hi"), { prompt: "?" }))];
    await (await setup({ turns: [calls("ask"), "ok"], tools, plugins: [{ name: "w", run: wrapper }] })).run();
    expect(wrapper).toHaveBeenCalledOnce();
  });

  test.each([
    [async (_inv, next) => void (await next()), /"bad" returned undefined from run/],
    [async (_inv, next) => void next(), /"bad" returned undefined from run/],
    [(_inv, next) => next().then(next), /more than once/],
  ])("one that breaks the rules is named", async (run, message) => {
    await expect((await setup({ plugins: [{ name: "bad", run }] })).run()).rejects.toThrow(message);
  });
});
