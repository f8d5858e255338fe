import { setTimeout as sleep } from "node:timers/promises";
import { BudgetExceededError, FatalToolError, loop, ProviderError, parallel, Workflow } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { retry } from "@thenajs/resilience";
import { files, update } from "@thenajs/store";
import { describe, expect, test, vi } from "vitest";
import {
  agent,
  appWith,
  asksFor,
  call,
  cutOffOnce,
  failsOnce,
  flow,
  gate,
  linesOf,
  spyTool,
  tempDir,
  useStores,
} from "./setup.js";

const run = { runId: "r1", prompt: "Go." };
const durableApp = (definition, ...inner) => appWith(definition, durable({ dir: tempDir() }), ...inner);
const answers = (name, text = name) =>
  agent(
    name,
    scriptedProvider(() => text),
  );
const busy = () => new ProviderError("busy", { status: 503, retryable: true, retryAfterMs: 1 });

describe.each(useStores())("on %s", (_, newStore) => {
  test("a resume through loops, branches and nested runs repeats nothing, and ends as an unbroken run does", async () => {
    const build = async (last) => {
      const mail = spyTool("mail");
      const models = [asksFor([call("mail")]), asksFor([call("delegate"), call("mail")]), asksFor([call("mail")])];
      const inner = agent("Inner", models[0], [mail]);
      const delegate = spyTool("delegate", (_, ctx) => ctx.runWorkflow(inner, { prompt: "Do." }));
      const both = parallel([agent("A", models[1], [mail, delegate]), agent("B", models[2], [mail])]);
      const steps = [loop({ steps: [both], until: () => false, maxIterations: 2 }), last, answers("End")];
      return { app: await appWith(flow(...steps), durable(newStore())), mail, models };
    };
    const whole = await build(function crash() {});
    const unbroken = whole.app.run(run);
    await unbroken;

    const { app, mail, models } = await build(failsOnce());
    await expect(app.run(run)).rejects.toThrow("crash");
    const resumed = app.run(run);
    expect(await resumed).toBe("End");
    expect(resumed.state).toEqual(unbroken.state);
    expect(resumed.usage).toEqual({ ...unbroken.usage, elapsedMs: expect.any(Number) });
    expect(mail.calls).toHaveLength(6);
    expect(models.map((model) => model.requests.length)).toEqual([4, 4, 4]);
  });

  test("runs() lists the journals, input() gives what began one, and forget() removes it", async () => {
    const journal = durable(newStore());
    const app = await appWith(flow(answers("A"), failsOnce()), journal);
    const input = { ...run, attachments: [{ mediaType: "image/png", data: "AAAA" }], budget: { maxTokens: 9 } };
    await expect(app.run({ ...input, data: { key: "private" } })).rejects.toThrow("crash");
    await app.run({ runId: "r2", prompt: "Go." });
    expect(await journal.runs()).toEqual([
      { runId: "r1", status: "failed", updatedAt: expect.any(Number) },
      { runId: "r2", status: "done", updatedAt: expect.any(Number) },
    ]);
    expect(await journal.input("r1")).toEqual(input);
    await journal.forget("r1");
    await journal.forget("never");
    expect(await journal.runs()).toMatchObject([{ runId: "r2" }]);
    await expect(journal.input("r1")).rejects.toThrow(/has no journal/);
  });
});

describe("a run that had finished", () => {
  test("gives its output, state and stream again with no call and no new line", async () => {
    const journal = durable({ dir: tempDir() });
    const [model, mail] = [asksFor([call("mail")]), spyTool("mail")];
    const app = await appWith(agent("A", model, [mail]), journal);
    const first = app.run(run);
    await first;
    const before = await linesOf(journal);

    const [events, tokens] = [[], []] as any[][];
    const again = app.run(run).onEvent((event) => event.phase === "end" && events.push(event.data));
    expect(await again.onToken((text) => tokens.push(text))).toBe("mail done");
    expect([again.state, again.finishReason, tokens]).toEqual([first.state, "stop", ["mail done"]]);
    expect([model.requests.length, mail.calls.length]).toEqual([2, 1]);
    const replayed = { replayed: true };
    expect(events).toMatchObject([replayed, replayed, replayed, { resumed: true, replayedCalls: 3 }]);
    expect(events[0].promptTokens).toBeUndefined();
    expect(await linesOf(journal)).toEqual(before);
  });
});

describe("a tool that was cut off", () => {
  test("is not run again, and the model is told that its outcome is unknown", async () => {
    const mail = spyTool("mail", cutOffOnce());
    const app = await durableApp(agent("A", asksFor([call("mail")]), [mail]));
    await expect(app.run(run)).rejects.toThrow("cut off");
    const data: unknown[] = [];
    const resumed = app.run(run).onEvent((event) => data.push(event.data));
    expect(await resumed).toMatch(/^Outcome unknown/);
    expect(data).toContainEqual(expect.objectContaining({ outcomeUnknown: true, isError: true }));
    expect([mail.calls.length, resumed.usage.toolCalls]).toEqual([1, 1]);
  });

  test.each([{ readOnly: true }, { idempotent: true }])(
    "runs again, counted once, if it is %o",
    async (annotations) => {
      const look = spyTool("look", cutOffOnce(), annotations);
      const app = await durableApp(agent("A", asksFor([call("look")]), [look]));
      const tight = { ...run, budget: { maxToolCalls: 1 } };
      await expect(app.run(tight)).rejects.toThrow("cut off");
      const resumed = app.run(tight);
      expect(await resumed).toBe("finished");
      expect([look.calls.length, resumed.usage.toolCalls]).toEqual([2, 1]);
    },
  );

  test("is counted once, though other tools started after it", async () => {
    const look = spyTool("look", () => (look.calls.length > 1 ? "seen" : new Promise(() => {})), { readOnly: true });
    const tools = [spyTool("mail"), spyTool("stop", cutOffOnce())];
    const other = agent("B", asksFor([call("mail")], [call("stop")]), tools);
    const app = await durableApp(flow(parallel([agent("A", asksFor([call("look")]), [look]), other])));
    const tight = { ...run, budget: { maxToolCalls: 3 } };
    await expect(app.run(tight)).rejects.toThrow("cut off");
    const resumed = app.run(tight);
    expect([(await resumed)[0], resumed.usage.toolCalls]).toEqual(["seen", 3]);
  });

  test("runs if it had entered the onion but not started", async () => {
    const mail = spyTool("mail");
    const crash = failsOnce();
    const crashing = {
      name: "crashing",
      tool(_inv, next) {
        crash();
        return next();
      },
    };
    const app = await durableApp(agent("A", asksFor([call("mail")]), [mail]), crashing);
    await expect(app.run(run)).rejects.toThrow("crash");
    expect(await app.run(run)).toBe("mail done");
  });

  test("runs if the abort came while its start was being written", async () => {
    const mail = spyTool("mail");
    let armed = true;
    const aborter = {
      name: "aborter",
      tool(inv, next) {
        // This check runs just before durable's, which starts the write. No write ends before an immediate runs.
        if (armed) inv.beforeExecute(() => void setImmediate(() => inv.run.abort(new Error("stop"))));
        armed = false;
        return next();
      },
    };
    const app = await durableApp(agent("A", asksFor([call("mail")]), [mail]), aborter);
    await expect(app.run(run)).rejects.toThrow("stop");
    expect(mail.calls).toEqual([]);
    const resumed = app.run(run);
    expect([await resumed, resumed.usage.toolCalls]).toEqual(["mail done", 1]);
    const again = app.run(run);
    expect([await again, again.usage.toolCalls]).toEqual(["mail done", 1]);
  });

  test("replays the nested calls of its last attempt only", async () => {
    const innerModel = scriptedProvider([{ toolCalls: [call("look")] }, "first", "second"]);
    const inner = agent("Inner", innerModel, [spyTool("look")]);
    const cut = cutOffOnce();
    const delegate = spyTool(
      "delegate",
      async (args, ctx) => {
        const said = await ctx.runWorkflow(inner, { prompt: "Do." });
        return said === "second" ? `${said}, ${await cut(args, ctx)}` : said;
      },
      { idempotent: true },
    );
    const again = {
      name: "again",
      async tool(inv, next) {
        const output = await inv.attempt(next);
        return output.content === "first" ? inv.attempt(next) : output;
      },
    };
    const app = await durableApp(agent("A", asksFor([call("delegate")]), [delegate]), again);
    await expect(app.run(run)).rejects.toThrow("cut off");
    expect(await app.run(run)).toBe("second, finished");
  });

  test("has an unknown outcome after a FatalToolError", async () => {
    const mail = spyTool("mail", () => Promise.reject(new FatalToolError("fatal")));
    const app = await durableApp(agent("A", asksFor([call("mail")]), [mail]));
    await expect(app.run(run)).rejects.toThrow("fatal");
    expect(await app.run(run)).toMatch(/^Outcome unknown/);
  });
});

describe("what comes back", () => {
  test("thinking and its signature go back to the provider unchanged", async () => {
    const providerData = {
      anthropic: [{ type: "thinking", thinking: "Hm \ud83d\u2028é", signature: "sk-Ab+/cd0123456789abcdef==" }],
    };
    const assistant = {
      role: "assistant",
      content: "",
      reasoning: "Hm",
      providerData,
      toolCalls: [{ id: "toolu_1", ...call("look") }],
    };
    const model = scriptedProvider([{ assistant } as never, new Error("down"), "done"]);
    const app = await durableApp(agent("A", model, [spyTool("look")]));
    await expect(app.run(run)).rejects.toThrow("down");
    await app.run(run);
    expect(JSON.stringify(model.requests[2].messages)).toBe(JSON.stringify(model.requests[1].messages));
    expect(model.requests[2].messages[2].providerData).toEqual(providerData);
  });

  test("a tool's data, error and attachments reach hooks and outer layers again", async () => {
    const rich = { when: new Date(5), ids: new Set([1n]), gone: undefined };
    const attachments = [{ mediaType: "image/png", data: "AAAA" }];
    const tools = [
      spyTool("plain", () => ({ content: "", data: { n: [1] }, attachments })),
      spyTool("rich", () => ({ content: "", data: rich })),
      spyTool("broken", () => Promise.reject(Object.assign(new RangeError("far"), { code: "E_FAR" }))),
    ];
    const seen: Record<string, any> = {};
    const outer = {
      name: "outer",
      outermost: true,
      async tool(inv, next) {
        seen[inv.name] = await next();
        return seen[inv.name];
      },
    };
    const model = asksFor(tools.map(({ name }) => call(name)));
    const app = await appWith(agent("A", model, tools), outer, durable({ dir: tempDir() }));
    await app.run(run);
    await app.run(run);
    expect(seen.plain).toStrictEqual({ content: "", data: { n: [1] }, attachments });
    expect(seen.rich.data).toEqual(rich);
    expect(seen.broken.error).toBeInstanceOf(Error);
    expect(seen.broken).toMatchObject({ isError: true, error: { name: "RangeError", message: "far", code: "E_FAR" } });
    expect(tools.map(({ calls }) => calls.length)).toEqual([1, 1, 1]);
  });

  test("data that cannot be kept fails the run, and the tool does not run again", async () => {
    const mail = spyTool("mail", () => ({ content: "sent", data: { undo() {} } }));
    const app = await durableApp(agent("A", asksFor([call("mail")]), [mail]));
    await expect(app.run(run)).rejects.toThrow(/data that tool "mail" returned cannot be journalled/);
    expect([await app.run(run), mail.calls.length]).toEqual(["sent", 1]);
  });

  test("parallel branches change shared state in the same order as in the first run", async () => {
    const bDone = gate<string>();
    const noting = (name, provider) =>
      agent(
        name,
        provider,
        [],
        {},
        class {
          afterResponse(text, ctx) {
            ctx.shared.order.push(text);
            bDone.open("a");
          }
        },
      );
    const crash = failsOnce();
    const steps = [
      parallel([
        noting(
          "A",
          scriptedProvider(() => bDone.opened),
        ),
        noting("B", scriptedProvider(["b"])),
      ]),
      (ctx) => {
        crash();
        return ctx.shared.order.join();
      },
    ];
    const state = class {
      order = [];
    };
    const app = await durableApp(Workflow({ name: "W", steps, state })(class {}));
    await expect(app.run(run)).rejects.toThrow("crash");
    expect(await app.run(run)).toBe("b,a");
  });

  test("a step that runs again reads the usage and notes that it read before, and counts once", async () => {
    const seen: unknown[] = [];
    const tally = ({ run }) => {
      run.notes.tally = (run.notes.tally ?? 0) + 1;
      run.spend({ costUsd: 1 });
      seen.push([run.notes.tally, run.usage().costUsd]);
    };
    const until = (ctx) => ctx.run.usage().tokens >= 30;
    const app = await durableApp(flow(loop({ steps: [agent("A", asksFor()), tally], until }), failsOnce()));
    await expect(app.run(run)).rejects.toThrow("crash");
    const resumed = app.run(run);
    await resumed;
    expect(seen).toEqual([
      [1, 1.25],
      [2, 2.5],
      [1, 1.25],
      [2, 2.5],
    ]);
    expect([resumed.state.notes, resumed.usage.costUsd]).toEqual([{ tally: 2 }, 2.5]);
  });

  test("notes come back whatever was done to them", async () => {
    const versions = [
      { list: [1, 2, 3], deep: { a: { b: 1 } }, gone: 1 },
      JSON.parse('{ "list": [1], "deep": { "a": [null], "__proto__": { "x": 1 } } }'),
      { list: { length: 2 }, deep: null },
    ];
    for (const last of [0, 1, 2]) {
      let round = 0;
      const writer = {
        name: "writer",
        chat(inv, next) {
          inv.run.notes.mine = versions[Math.min(round++, last)];
          delete inv.run.notes.old;
          return next();
        },
      };
      const app = await durableApp(flow(answers("A"), answers("B"), answers("C")), writer);
      const input = { ...run, state: { notes: { old: 1, kept: 2 } } };
      await app.run(input);
      const again = app.run(input);
      await again;
      expect(JSON.stringify(again.state.notes)).toBe(JSON.stringify({ kept: 2, mine: versions[last] }));
    }
  });

  test("the guard's limits and after rules hold across a resume", async () => {
    const tools = [
      spyTool("fetch"),
      spyTool("mail"),
      spyTool("post"),
      spyTool("stop", cutOffOnce(), { readOnly: true }),
    ];
    const model = asksFor([call("mail"), call("fetch")], [call("stop")], [call("mail"), call("post")]);
    const rules = guard({ limits: { mail: 1 }, deny: [{ tool: "post", after: ["fetch"] }] });
    const app = await durableApp(agent("A", model, tools), rules);
    await expect(app.run(run)).rejects.toThrow("cut off");
    expect(await app.run(run)).toMatch(/finished \| .*"mail" was denied.*"post" was denied/);
  });
});

describe("the budget", () => {
  test("stays spent on a resume, and a larger one lets the run go on", async () => {
    const journal = durable({ dir: tempDir() });
    const model = asksFor([call("look")], [call("look")]);
    const app = await appWith(agent("A", model, [spyTool("look")]), journal);
    await expect(app.run({ ...run, budget: { maxTokens: 30 } })).rejects.toThrow(BudgetExceededError);
    await expect(app.run(await journal.input("r1"))).rejects.toMatchObject({ limit: "maxTokens" });
    expect(model.requests).toHaveLength(2);
    expect(await app.run({ ...run, budget: { maxTokens: 31 } })).toBe("look done | look done");
    expect((await journal.input("r1")).budget).toEqual({ maxTokens: 31 });
  });

  test("remembers each attempt, a call in flight, and what a layer spent itself", async () => {
    const model = scriptedProvider([busy(), "one", () => new Promise(() => {}), "two"]);
    const spender = {
      name: "spender",
      chat(inv, next) {
        if (inv.agent.name === "A") inv.run.spend({ chatCalls: 1, tokens: 7 });
        return next();
      },
    };
    const app = await durableApp(flow(agent("A", model), agent("B", model)), spender, retry({ attempts: 2 }));
    const first = app.run(run);
    await vi.waitFor(() => expect(model.requests).toHaveLength(3), 10_000);
    first.abort();
    await expect(first).rejects.toThrow("aborted");
    const resumed = app.run(run);
    await resumed;
    expect(resumed.usage).toMatchObject({ chatCalls: 5, tokens: 7 });
  });

  test("and the notes are fully restored after a resume that failed before the end of its journal", async () => {
    let runs = 0;
    const flaky = () => (++runs === 2 ? Promise.reject(new Error("early")) : undefined);
    const tools = [spyTool("fetch"), spyTool("stop", cutOffOnce(), { readOnly: true })];
    const steps = [flaky, agent("A", asksFor([call("fetch")], [call("stop")]), tools)];
    const app = await durableApp(flow(...steps), guard({ deny: [{ tool: "post", after: ["fetch"] }] }));
    const first = app.run(run);
    await expect(first).rejects.toThrow("cut off");
    const second = app.run(run);
    await expect(second).rejects.toThrow("early");
    expect(second.usage).toMatchObject({ chatCalls: 2, toolCalls: 2, tokens: 30, costUsd: 0.5 });
    expect(JSON.stringify(second.state.notes)).toContain("fetch");
    const third = app.run(run);
    expect([await third, third.usage.toolCalls]).toEqual(["fetch done | finished", 2]);
  });

  test("remembers the time that the run has had", async () => {
    const slow = {
      name: "slow",
      chat(inv, next) {
        inv.run.spend({ elapsedMs: 3_600_000 });
        return next();
      },
    };
    const app = await durableApp(flow(answers("A"), failsOnce()), slow);
    await expect(app.run(run)).rejects.toThrow("crash");
    await expect(app.run({ ...run, budget: { maxDurationMs: 3_000_000 } })).rejects.toMatchObject({
      limit: "maxDurationMs",
    });
  });

  test("of a nested run counts the calls that are replayed in it", async () => {
    const model = asksFor([call("stop")], [call("stop")], [call("stop")]);
    const inner = agent("Inner", model, [spyTool("stop", cutOffOnce(), { readOnly: true })]);
    const nest = (ctx) => ctx.runWorkflow(inner, { prompt: "Do.", budget: { maxChatCalls: 2 } }).catch((e) => e.limit);
    const app = await durableApp(flow(nest));
    await expect(app.run(run)).rejects.toThrow("cut off");
    expect([await app.run(run), model.requests.length]).toEqual(["maxChatCalls", 2]);
  });

  test.each([{ maxChatCalls: 1 }, { maxDurationMs: 1000 }])(
    "%o ends a nested run again on a replay",
    async (budget) => {
      const model = scriptedProvider([{ toolCalls: [call("look")] }, () => new Promise(() => {})]);
      const inner = agent("Inner", model, [spyTool("look")]);
      const nest = (ctx) =>
        ctx.runWorkflow(inner, { prompt: "Do.", budget }).catch((error) => ctx.addMessage(error.limit));
      const app = await durableApp(flow(nest, answers("B"), failsOnce(), answers("C")));
      await expect(app.run(run)).rejects.toThrow("crash");
      const made = model.requests.length;
      const resumed = app.run(run);
      expect(await resumed).toBe("C");
      expect([resumed.state.history[1].content, model.requests.length]).toEqual([Object.keys(budget)[0], made]);
    },
  );
});

describe("a provider's error", () => {
  const forgiving = (model, onError) =>
    agent(
      "A",
      model,
      [],
      {},
      class {
        onError = onError;
      },
    );

  test.each([busy(), new TypeError("fetch failed")])("is replayed if the run survived it: %s", async (error) => {
    const model = scriptedProvider([error]);
    const onError = vi.fn(({ name, message, status }) => `${name} ${message} ${status}`);
    const app = await durableApp(flow(forgiving(model, onError), failsOnce()));
    await expect(app.run(run)).rejects.toThrow("crash");
    await app.run(run);
    expect(onError.mock.results[1]).toEqual(onError.mock.results[0]);
    expect(model.requests).toHaveLength(1);
  });

  test("is tried again if it ended the run, in every branch that met one", async () => {
    const both = gate();
    let waiting = 0;
    const down = async () => {
      if (++waiting === 2) both.open();
      return both.opened.then(busy);
    };
    const app = await durableApp(flow(parallel(["A", "B"].map((name) => agent(name, scriptedProvider([down, name]))))));
    await expect(app.run(run)).rejects.toThrow("busy");
    expect(await app.run(run)).toEqual(["A", "B"]);
  });

  test("does not strand a run that died after storing it with another branch's reply", async () => {
    const dir = tempDir();
    const [asked, failed, replied] = [gate(), gate(), gate()];
    // B is asked, then A fails, then B replies. So the write of B's reply also stores A's failure.
    const replyAfterFailure = async () => {
      asked.open();
      await failed.opened;
      return "B";
    };
    const models = [scriptedProvider([() => asked.opened.then(busy), "A"]), scriptedProvider([replyAfterFailure])];
    const waitsForB = forgiving(models[0], () => {
      failed.open();
      return replied.opened;
    });
    const watch = { name: "watch", onEvent: ({ name, phase }) => name === "B" && phase === "end" && replied.open() };
    const app = await appWith(flow(parallel([waitsForB, agent("B", models[1])])), durable({ dir }), watch);
    await expect(app.run(run)).rejects.toThrow("busy");
    // Simulate a crash before the last line, which records that the error ended the run.
    await update(files({ dir }), "run:r1", ({ length }) => ({ keep: length - 1 }));

    await expect(app.run(run)).rejects.toThrow("busy");
    expect([await app.run(run), models[1].requests.length]).toEqual([["A", "B"], 1]);
  });

  test("is not tried again once a hook has made calls to clean up after it", async () => {
    const model = scriptedProvider([busy(), "fine"]);
    const onError = (error, ctx) =>
      ctx.runWorkflow(answers("Undo"), { prompt: "Undo." }).then(() => Promise.reject(error));
    const app = await durableApp(forgiving(model, onError));
    await expect(app.run(run)).rejects.toThrow("busy");
    await expect(app.run(run)).rejects.toThrow(/cannot be resumed: its journal goes on at .*Undo/);
    expect(model.requests).toHaveLength(1);
  });

  test("does not strand a run whose onError throws something else", async () => {
    const app = await durableApp(
      forgiving(scriptedProvider([busy(), "fine"]), () => Promise.reject(new Error("mine"))),
    );
    await expect(app.run(run)).rejects.toThrow("mine");
    await expect(app.run(run)).rejects.toThrow("mine");
    expect(await app.run(run)).toBe("fine");
  });
});

describe("a change", () => {
  async function begun(definition) {
    const dir = tempDir();
    await (await appWith(definition, durable({ dir }))).run(run).catch(() => {});
    return async (changed, input = {}) => (await appWith(changed, durable({ dir }))).run({ ...run, ...input });
  }

  test.each([
    ["prompt", { prompt: "Stop." }],
    ["attachments", { attachments: [{ mediaType: "image/png", data: "AAAA" }] }],
    ["state", { state: { memory: ["x"] } }],
  ])("of the %s is refused", async (name, input) => {
    const resume = await begun(answers("A"));
    await expect(resume(answers("A"), input)).rejects.toThrow(`was begun with a different "${name}"`);
  });

  test("of a system prompt, or an empty state in place of none, is not", async () => {
    const resume = await begun(answers("A", "old"));
    const edited = agent("A", scriptedProvider([]), [], { prompt: "Edited." });
    expect(await resume(edited, { state: { history: [], notes: {} }, attachments: [] })).toBe("old");
  });

  test("that inserts a step is refused before its model is called, and the old code can still go on", async () => {
    const resume = await begun(flow(answers("A"), answers("B"), failsOnce()));
    const model = scriptedProvider(["new"]);
    await expect(resume(flow(answers("A"), agent("New", model), answers("B")))).rejects.toThrow(
      "its journal goes on at W/B/chat:1, but it has come to W/New/chat:1",
    );
    expect(model.requests).toEqual([]);
    expect(await resume(flow(answers("A", "other"), answers("B", "other")))).toBe("B");
  });

  test("in one branch holds back the calls of all", async () => {
    const resume = await begun(flow(parallel([answers("A"), answers("B")])));
    const model = scriptedProvider(["new"]);
    await expect(resume(flow(parallel([answers("A"), agent("C", model)])))).rejects.toThrow(/goes on at .*B\/chat:1/);
    expect(model.requests).toEqual([]);
  });

  test("that drops a step is refused", async () => {
    const resume = await begun(flow(answers("A"), answers("B")));
    await expect(resume(flow(answers("A")))).rejects.toThrow("ended without coming to W/B/chat:1");
  });

  test("that drops a tool whose outcome is unknown still tells the model so", async () => {
    const resume = await begun(agent("A", asksFor([call("mail")]), [spyTool("mail", cutOffOnce())]));
    expect(await resume(agent("A", asksFor()))).toMatch(/^Outcome unknown/);
  });

  test("of a tool's arguments is refused, whatever their key order was", async () => {
    const rewriting = (args) =>
      agent(
        "A",
        asksFor([call("mail")]),
        [spyTool("mail")],
        {},
        class {
          beforeTool = () => ({ args });
        },
      );
    const resume = await begun(rewriting({ a: 1, b: 2 }));
    await expect(resume(rewriting({ a: 1, b: 3 }))).rejects.toThrow(/at A\/tool:1.0 .* "mail" with other arguments/);
    expect(await resume(rewriting({ b: 2, a: 1 }))).toBe("mail done");
  });

  test("in a nested run is refused even where its step catches errors", async () => {
    const nesting = (inner) =>
      flow(function nest(ctx) {
        return ctx.runWorkflow(inner, { prompt: "Do." }).catch(() => "hidden");
      });
    const resume = await begun(nesting(answers("Old")));
    await expect(resume(nesting(answers("New")))).rejects.toThrow("goes on at W/nest/Old/chat:1");
  });

  test("is not mistaken for a branch that is slow to arrive", async () => {
    const branches = (a, b) => {
      const branch = (name, wait) => Workflow({ name: `${name}s`, steps: [() => wait(), answers(name)] })(class {});
      return flow(parallel([branch("A", a), branch("B", b)]));
    };
    const crashLater = async () => {
      await bDone.opened;
      throw new Error("crash");
    };
    const bDone = gate();
    const dir = tempDir();
    const watch = { name: "watch", onEvent: ({ name, phase }) => name === "B" && phase === "end" && bDone.open() };
    await expect(
      (
        await appWith(
          branches(crashLater, () => {}),
          durable({ dir }),
          watch,
        )
      ).run(run),
    ).rejects.toThrow("crash");
    const app = await appWith(
      branches(
        () => {},
        () => sleep(200),
      ),
      durable({ dir }),
    );
    expect(await app.run(run)).toEqual(["A", "B"]);
  });
});

test("a journal grows in step with its run, also while notes do", async () => {
  const sizeOf = async (rounds) => {
    const dir = tempDir();
    const model = asksFor(...Array.from({ length: rounds }, () => [call("look")]));
    const diary = {
      name: "diary",
      tool(inv, next) {
        inv.run.notes.diary ??= { fixed: "x".repeat(5000), pages: [] };
        inv.run.notes.diary.pages.push("y".repeat(200));
        return next();
      },
    };
    const definition = agent("A", model, [spyTool("look", () => "z".repeat(200))]);
    await (await appWith(definition, durable({ dir }), guard({ limits: { look: 99 } }), diary)).run(run);
    return (await linesOf(durable({ dir }))).join("\n").length;
  };
  const [small, middle, large] = [await sizeOf(10), await sizeOf(20), await sizeOf(40)];
  expect((large - middle) / (middle - small)).toBeLessThan(2.1);
  expect((large - middle) / 20).toBeLessThan(2500);
});
