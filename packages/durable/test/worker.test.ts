import { ProviderError } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, ResumeRefused, RunLocked, RunPaused } from "@thenajs/durable";
import { memory, update } from "@thenajs/store";
import { describe, expect, test, vi } from "vitest";
import { counted, eventually, HOUR, never, newQueue, run, statusOf, useClock } from "./queue.js";
import { agent, asksFor, call, flow, gate, linesOf, spyTool } from "./setup.js";

const deployer = (deploy = spyTool("deploy"), name = "A") => agent(name, asksFor([call("deploy")]), [deploy]);
const idle = () => agent("A", asksFor());
const idsOf = (count: number) => Array.from({ length: count }, (_, index) => `run${1000 + index}`);
const enqueueAll = (journal, runIds: string[]) =>
  Promise.all(runIds.map((runId) => journal.enqueue({ runId, prompt: "Go." })));

/** A model that sends a mail, hangs in its next call, and then answers. */
function hangsAfterMail() {
  const [mail, hanging] = [spyTool("mail"), gate<AbortSignal>()];
  const hang = ({ signal }) => new Promise(() => hanging.open(signal));
  const definition = agent("A", scriptedProvider([{ toolCalls: [call("mail")] }, hang, "done"]), [mail]);
  return { mail, definition, hanging: hanging.opened };
}

describe("enqueue() and result()", () => {
  test("carry a run's input to a worker, and its result to any process, until forget()", async () => {
    const { journal, work } = newQueue();
    const who = spyTool("who", (_, { data, run }) => `${data.name()} ${run.tags.plan}`);
    const data = ({ tenant }, runId) => ({ name: () => `${tenant} ${runId}` });
    const { drain } = await work(agent("A", asksFor([call("who")]), [who]), { data });
    await journal.enqueue({ ...run, data: { tenant: "acme" }, tags: { plan: "pro" }, state: { notes: { a: 1 } } });
    expect(await journal.runs()).toMatchObject([{ runId: "r1", status: "queued", queue: "thena" }]);
    await drain();
    expect(await journal.result("r1")).toMatchObject({
      output: "acme r1 pro",
      state: { notes: { a: 1 } },
      usage: { chatCalls: 2, toolCalls: 1 },
      finishReason: "stop",
    });
    await journal.forget("r1");
    await expect(journal.result("r1")).rejects.toMatchObject({ code: "run_unknown" });
  });

  test("run an id once, however often it is enqueued, and refuse another prompt for it", async () => {
    const { journal, work } = newQueue();
    const step = vi.fn(() => "done");
    const { drain } = await work(flow(() => step()));
    await enqueueAll(journal, ["r1", "r1", "r1"]);
    await drain();
    await journal.enqueue(run).then(() => drain());
    expect(step).toHaveBeenCalledOnce();
    await expect(journal.enqueue({ ...run, prompt: "Other." })).rejects.toThrow('a different "prompt"');
  });

  test("give a failed run's error, and resume it only when it is enqueued again", async () => {
    const { journal, work, outputOf } = newQueue();
    const mail = spyTool("mail");
    const model = scriptedProvider([{ toolCalls: [call("mail")] }, new ProviderError("busy", { status: 503 }), "done"]);
    const { drain } = await work(agent("A", model, [mail]));
    await journal.enqueue(run).then(() => drain());
    await expect(outputOf()).rejects.toSatisfy((error) => error instanceof ProviderError && error.status === 503);
    await journal.enqueue(run).then(() => drain());
    expect([await outputOf(), mail.calls.length]).toEqual(["done", 1]);
  });

  test("hold a run to its budget", async () => {
    const { journal, work, outputOf } = newQueue();
    const { drain } = await work(agent("A", asksFor([call("mail")]), [spyTool("mail")]));
    await journal.enqueue({ ...run, budget: { maxChatCalls: 1 } }).then(() => drain());
    await expect(outputOf()).rejects.toMatchObject({ name: "BudgetExceededError" });
  });

  test("fail a run whose output JSON cannot hold", async () => {
    const { journal, work, outputOf } = newQueue();
    const { drain } = await work(flow(() => 1n));
    await journal.enqueue(run).then(() => drain());
    await expect(outputOf()).rejects.toThrow(/BigInt/);
  });

  test("end a wait at its signal, and leave the run", async () => {
    const { journal } = newQueue();
    await journal.enqueue(run);
    await expect(journal.result("r1", { signal: AbortSignal.timeout(30) })).rejects.toThrow(/timeout/);
    expect(await statusOf(journal)).toBe("queued");
  });

  test("take over a paused run of app.run(), which no worker touches before", async () => {
    const { journal, work, question, outputOf } = newQueue();
    const { app, drain } = await work(deployer());
    await expect(app.run(run)).rejects.toThrow(RunPaused);
    await journal.answer((await question()).id, true).then(() => drain());
    expect(await statusOf(journal)).toBe("paused");
    await expect(outputOf()).rejects.toThrow("was not enqueued");
    await expect(journal.send("r1", "Hi.")).rejects.toThrow("was not enqueued");
    await journal.enqueue(await journal.input("r1")).then(() => drain());
    expect(await outputOf()).toBe("deploy done");
  });

  test.each([
    [{ data: { at: new Date() } }, /"data" must be plain JSON/],
    [{ at: "tomorrow" }, /"at" must be a Date/],
    [{ at: new Date(Number.NaN) }, /"at" must be a Date/],
    [{ queue: "" }, /"queue" must be a name/],
    [{ signal: AbortSignal.abort() }, /"signal"/],
  ])("refuse %o", async (options, message) => {
    await expect(newQueue().journal.enqueue({ ...run, ...options })).rejects.toThrow(message);
  });

  test.each([
    { budget: { maxTokens: -1 } },
    { budget: { maxTurns: 3 } },
    { budget: { maxDurationMs: "1h" } },
    { state: { history: [{ role: "robot", content: "Hi." }] } },
    { state: { history: [{ role: "assistant", content: "", toolCalls: [{ name: "mail" }] }] } },
    { state: { memory: "one" } },
    { state: { note: {} } },
    { attachments: [{ mediaType: "image/png" }] },
  ])("refuse %j at once, in the words of app.run()", async (options) => {
    const { journal, work } = newQueue();
    const { app, worker } = await work(idle());
    const bad = { ...run, ...options } as never;
    const refusal = await (async () => app.run(bad))().catch((error) => error);
    expect(refusal).toBeInstanceOf(TypeError);
    const why = refusal.message.replace(/^\S+\(\)/, "");
    await expect(journal.enqueue(bad)).rejects.toThrow(`enqueue()${why}`);
    await expect(worker.start(bad)).rejects.toThrow(`start()${why}`);
    expect(await journal.runs()).toEqual([]);
  });

  test.each(["enqueue", "start"])("%s() stores its input as it was at the call", async (method) => {
    const { journal, work } = newQueue();
    const who = spyTool("who", (_, { data, run }) => `${data.user} ${run.tags.plan}`);
    const { worker, drain } = await work(agent("A", asksFor([call("who")]), [who]));
    const given = { ...run, data: { user: "ann" }, tags: { plan: "pro" }, state: { memory: ["one"] } };
    const storing = method === "start" ? worker.start(given) : journal.enqueue(given);
    given.data.user = "bob";
    given.tags.plan = "free";
    given.state.memory.push("two");
    await storing;
    await drain();
    const { state } = await journal.result("r1");
    expect([state.memory, state.history.find(({ role }) => role === "tool")?.content]).toEqual([["one"], "ann pro"]);
  });

  test("do not wait for a run that has a damaged line", async () => {
    const { store, journal } = newQueue();
    await journal.enqueue(run);
    const waiting = journal.result("r1");
    await update(store, "run:r1", () => ({ append: ["{cut off"] }));
    await expect(waiting).rejects.toMatchObject({ code: "run_damaged" });
  });
});

describe("a queued run", () => {
  test("is refused by app.run(), and by forget() until it has ended", async () => {
    const { journal, work } = newQueue();
    const { app } = await work(idle());
    await journal.enqueue({ ...run, queue: "nightly" });
    await expect(app.run(run)).rejects.toThrow('belongs to the queue "nightly", and a worker of that queue drives it');
    await expect(journal.forget("r1")).rejects.toThrow("abort() it first");
    await journal.abort("r1");
    await journal.forget("r1");
    expect(await journal.runs()).toEqual([]);
  });

  test("is left alone by an abort() for another queue", async () => {
    const { journal } = newQueue();
    await journal.enqueue({ ...run, queue: "nightly" });
    expect([await journal.abort("r1", "No.", { queue: "thena" }), await statusOf(journal)]).toEqual([false, "queued"]);
    expect([await journal.abort("r1", "No.", { queue: "nightly" }), await statusOf(journal)]).toEqual([true, "failed"]);
  });

  test("is refused by forget() while it is held", async () => {
    const { journal, work } = newQueue();
    const { definition, hanging } = hangsAfterMail();
    await journal.enqueue(run);
    await work(definition, { pollMs: HOUR });
    await hanging;
    await expect(journal.forget("r1")).rejects.toThrow(RunLocked);
  });

  test("goes only to the workers of its queue", async () => {
    const { journal, work, outputOf } = newQueue();
    await journal.enqueue({ ...run, queue: "nightly" });
    const other = await work(flow(() => "wrong"));
    await other.drain();
    expect(await other.worker.take("r1")).toBeUndefined();
    await (await work(idle(), { queue: "nightly" })).drain();
    expect(await outputOf()).toBe("nothing to do");
  });

  test("reads each stored message once, across a pause, and a message does not wake it", async () => {
    const { journal, work, question } = newQueue();
    const model = scriptedProvider([{ toolCalls: [call("deploy")] }, "done"]);
    const { drain } = await work(agent("A", model, [spyTool("deploy")]));
    await journal.enqueue(run);
    await journal.send("r1", "Early.", { id: "m1" });
    await drain();
    expect([await journal.send("r1", "Early.", { id: "m1" }), await journal.send("r1", "Late.")]).toEqual([true, true]);
    expect((await journal.inspect("r1")).dueAt).toBeUndefined();
    await journal.answer((await question()).id, true).then(() => drain());
    const told = model.requests.map(({ messages }) =>
      messages.filter(({ sent }) => sent).map(({ content }) => content),
    );
    expect(told).toEqual([["Early."], ["Early.", "Late."]]);
    expect([await journal.send("r1", "Too late."), (await journal.result("r1")).unread]).toEqual([false, undefined]);
  });

  test("reads a message that comes from elsewhere while a tool runs", async () => {
    const { journal, work } = newQueue();
    const model = scriptedProvider([{ toolCalls: [call("slow")] }, "done"]);
    const { drain } = await work(agent("A", model, [spyTool("slow", () => journal.send("r1", "Hurry."))]));
    await journal.enqueue(run).then(() => drain());
    expect(model.requests[1].messages.at(-1)).toMatchObject({ role: "user", content: "Hurry." });
  });

  test("gives back the messages that no agent has read", async () => {
    const { journal, work } = newQueue();
    const { drain } = await work(flow(agent("A", asksFor()), () => journal.send("r1", "Wait!", { id: "m1" })));
    await journal.enqueue(run).then(() => drain());
    expect((await journal.result("r1")).unread).toMatchObject([{ id: "m1", content: "Wait!" }]);
  });

  test("is aborted from elsewhere while it waits, is paused or is under way", async () => {
    const { journal, work, question, outputOf } = newQueue();
    const { definition, hanging } = hangsAfterMail();
    await journal.enqueue({ runId: "paused", prompt: "Go." });
    await (await work(deployer())).drain();
    const { id } = await question();
    await journal.enqueue({ runId: "waiting", prompt: "Go.", at: Date.now() + HOUR });
    await journal.enqueue({ runId: "running", prompt: "Go." });
    const { errors } = await work(definition, { pollMs: HOUR });
    const signal = await hanging;
    for (const runId of ["waiting", "paused", "running"]) {
      expect(await journal.abort(runId, "Enough.")).toBe(true);
      await expect(outputOf(runId)).rejects.toMatchObject({ name: "AbortError", message: "Enough." });
      expect(await journal.abort(runId)).toBe(false);
    }
    expect([signal.aborted, await journal.abort("nobody"), errors]).toEqual([true, false, []]);
    await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_withdrawn" });
  });

  test("that is aborted during the set-up of its resume is not reported as stuck", async () => {
    const { journal, work, question, outputOf } = newQueue();
    await journal.enqueue(run);
    await (await work(deployer())).drain();
    await journal.answer((await question()).id, true);
    const { drain, errors } = await work(deployer(), { data: () => journal.abort("r1", "Enough.").then(never) });
    await drain();
    await expect(outputOf()).rejects.toThrow("Enough.");
    expect(errors).toEqual([]);
  });
});

describe("a worker", () => {
  test("starts at once what its own process enqueues or answers", async () => {
    const { work, question } = newQueue();
    const { journal } = await work(deployer(), { pollMs: HOUR });
    await journal.enqueue(run);
    await journal.answer((await question()).id, true);
    expect((await journal.result("r1")).output).toBe("deploy done");
    const runIds = await enqueueAll(journal, idsOf(250));
    await eventually(async () => expect(await journal.pending()).toHaveLength(runIds.length));
  });

  test("finds what other processes enqueue or answer", async () => {
    const { journal, work, question, outputOf } = newQueue();
    await work(deployer(), { pollMs: 10 });
    await journal.enqueue(run);
    await journal.answer((await question()).id, true);
    expect(await outputOf()).toBe("deploy done");
  });

  test("drives the longest due first, page after page, and no more at once than it may", async () => {
    const { journal, work } = newQueue();
    const order: string[] = [];
    let [running, most] = [0, 0];
    const around = ({ runId }, next) => {
      order.push(runId);
      most = Math.max(most, ++running);
      return next().finally(() => running--);
    };
    const runIds = idsOf(250).reverse();
    for (const [index, runId] of runIds.entries()) await journal.enqueue({ runId, prompt: "Go.", at: index });
    await (await work(idle(), { around, concurrency: 3 })).drain();
    expect([order, most]).toEqual([runIds, 3]);
  });

  test("shares a backlog with its rivals, and seldom claims a run that one of them has", async () => {
    const { store, journal, work } = newQueue();
    const runIds = await enqueueAll(journal, idsOf(1000));
    let claims = 0;
    const read = (key, from) => {
      if (key.startsWith("run:") && !from) claims++;
      return store.read(key, from);
    };
    const step = vi.fn(() => "done");
    const options = { through: { ...store, read }, concurrency: 2 };
    const workers = await Promise.all(
      idsOf(4).map(() =>
        work(
          flow(() => step()),
          options,
        ),
      ),
    );
    await Promise.all(workers.map(({ drain }) => drain()));
    expect(step).toHaveBeenCalledTimes(runIds.length);
    expect(claims).toBeLessThan(runIds.length * 1.5);
  });

  test("is not held up by damaged runs, reports each once, and lets them be forgotten", async () => {
    const { store, journal, work, outputOf } = newQueue();
    const damaged = idsOf(120);
    for (const runId of damaged) {
      await journal.enqueue({ runId, prompt: "Go.", at: 0 });
      await update(store, `run:${runId}`, () => ({ append: ["{cut off"] }));
    }
    await journal.enqueue(run);
    const { drain, errors } = await work(idle());
    await drain().then(() => drain());
    expect([await outputOf(), errors.length]).toEqual(["nothing to do", damaged.length]);
    expect(errors[0].message).toMatch(/"run1000" is damaged at line 2/);
    for (const runId of damaged) await journal.forget(runId);
    expect(await journal.runs()).toHaveLength(1);
  });

  test("fails a run whose data() outlasts its maxDurationMs, or throws, and goes on to the next", async () => {
    const { journal, work, outputOf } = newQueue();
    await journal.enqueue({ runId: "hangs", prompt: "Go.", budget: { maxDurationMs: 20 } });
    await enqueueAll(journal, ["throws", "r1"]);
    const data = (_, runId) => (runId === "hangs" ? never() : runId === "throws" && Promise.reject(new Error("No.")));
    await (await work(idle(), { data, concurrency: 1 })).drain();
    await expect(outputOf("hangs")).rejects.toThrow("data() took longer than the maxDurationMs");
    await expect(outputOf("throws")).rejects.toThrow("No.");
    expect(await outputOf()).toBe("nothing to do");
  });

  test("refuses bad options", async () => {
    const { journal, app } = await newQueue().work(idle());
    expect(() => journal.worker({} as never)).toThrow("takes an app");
    expect(() => journal.worker(app, { concurrency: 0 })).toThrow('"concurrency" must be');
    expect(() => journal.worker(app, { pollMs: 0 })).toThrow('"pollMs" must be');
  });
});

describe("drain()", () => {
  test("also drives the runs that become due while a long one is under way", async () => {
    const { journal, work, outputOf } = newQueue();
    const step = ({ runId }) =>
      runId === "r1" ? journal.enqueue({ runId: "r2", prompt: "Go." }).then(outputOf) : "r2";
    await journal.enqueue(run);
    await (await work(flow(step))).drain();
    expect(await outputOf()).toBe("r2");
  });

  test("hands back at forMs, and the next one goes on where it stopped", async () => {
    const { journal, work, outputOf } = newQueue();
    const { definition, mail, hanging } = hangsAfterMail();
    const { drain } = await work(definition);
    await journal.enqueue(run);
    await drain({ forMs: 500 });
    expect([(await hanging).aborted, await statusOf(journal)]).toEqual([true, "unfinished"]);
    await drain();
    expect([await outputOf(), mail.calls.length]).toEqual(["done", 1]);
  });

  test("starts from the front after one that forMs cut short", async () => {
    const { journal, work } = newQueue();
    let step: () => unknown = never;
    const { drain } = await work(flow(() => step()));
    await enqueueAll(journal, idsOf(100));
    await drain({ forMs: 100 });
    step = () => "done";
    await drain();
    expect(await journal.runs({ status: "done" })).toHaveLength(100);
  });

  test("rejects if the store cannot be listed", async () => {
    const through = { ...memory(), list: () => Promise.reject(new Error("The store is down.")) };
    await expect((await newQueue().work(idle(), { through })).drain()).rejects.toThrow("The store is down.");
  });
});

describe("close()", () => {
  test("lets the runs under way end, and takes no more", async () => {
    const { journal, work, outputOf } = newQueue();
    const [began, slow] = [gate(), gate<string>()];
    await enqueueAll(journal, ["r1", "r2"]);
    const step = () => {
      began.open();
      return slow.opened;
    };
    const { worker } = await work(flow(step), { pollMs: 10, concurrency: 1 });
    await began.opened;
    const closing = worker.close();
    slow.open("done");
    await closing.then(() => worker.drain());
    expect([await outputOf(), await statusOf(journal, "r2"), worker.isClosed]).toEqual(["done", "queued", true]);
  });

  test("hands back what outlasts drainMs, even if around() wraps the error", async () => {
    const { journal, work, outputOf } = newQueue();
    const { definition, mail, hanging } = hangsAfterMail();
    await journal.enqueue(run);
    const around = (_, next) => next().catch((cause) => Promise.reject(new Error("Wrapped.", { cause })));
    const { worker } = await work(definition, { pollMs: HOUR, around });
    await hanging;
    await worker.close({ drainMs: 0 });
    await (await work(definition)).drain();
    expect([await outputOf(), mail.calls.length]).toEqual(["done", 1]);
  });
});

describe("a stuck run", () => {
  async function answered() {
    const queue = newQueue();
    await queue.journal.enqueue(run);
    await (await queue.work(deployer())).drain();
    await queue.journal.answer((await queue.question()).id, true);
    return queue;
  }

  test("is tried again after longer and longer waits, with no more lines, until the old code is back", async () => {
    const skip = useClock();
    const { journal, work, outputOf } = await answered();
    const changed = await work(deployer(spyTool("deploy"), "Renamed"));
    const [waits, lengths] = [[] as number[], new Set()];
    for (let tries = 0; tries < 7; tries++) {
      const before = Date.now();
      await changed.drain();
      waits.push(Math.floor(((await journal.inspect("r1")).dueAt - before) / 1000));
      lengths.add((await linesOf(journal)).length);
      await expect(outputOf()).rejects.toThrow(ResumeRefused);
      skip(30_000);
    }
    expect([waits, lengths.size]).toEqual([[1, 2, 4, 8, 16, 30, 30], 1]);
    expect(changed.errors.map(({ message }) => message)).toEqual(Array(7).fill(expect.stringContaining("is stuck")));
    expect(await journal.runs({ status: "stuck" })).toHaveLength(1);
    await (await work(deployer())).drain();
    expect(await outputOf()).toBe("deploy done");
  });

  test("is one whose data() fails on a resume, and enqueue() ends its back-off", async () => {
    const { journal, work, outputOf } = await answered();
    const data = vi.fn().mockRejectedValueOnce(new Error("The database is down."));
    const { drain } = await work(deployer(), { data });
    await drain();
    expect(await journal.inspect("r1")).toMatchObject({ status: "stuck", error: { message: "The database is down." } });
    await journal.enqueue(run).then(() => drain());
    expect(await outputOf()).toBe("deploy done");
  });
});

describe("the seam for other queues", () => {
  test("onDue() tells of each due time that this process gives, and take() drives a run that is due", async () => {
    const skip = useClock();
    const { work } = newQueue();
    const napper = (journal) =>
      agent("A", asksFor([call("sleep", { seconds: 60 })]), [journal.sleepTool({ maxMs: HOUR })]);
    const { journal, worker } = await work(napper);
    const told = vi.fn();
    const stop = journal.onDue(told);
    const at = Date.now() + HOUR;
    await journal.enqueue({ ...run, at });
    expect([await worker.take("r1"), await statusOf(journal)]).toEqual([at, "queued"]);
    skip(HOUR);
    const wakesAt = await worker.take("r1");
    expect(wakesAt).toBeGreaterThanOrEqual(at + 60_000);
    stop();
    await journal.enqueue({ prompt: "Go." });
    expect(told.mock.calls).toEqual([at, wakesAt].map((dueAt) => [{ runId: "r1", queue: "thena", dueAt }]));
    skip(60_000);
    expect([await worker.take("r1"), await statusOf(journal)]).toEqual([undefined, "done"]);
    expect(await worker.take("nobody")).toBeUndefined();
  });

  test("take() leaves a held run, and gives the end of its lease", async () => {
    const { journal, work } = newQueue();
    const { definition, hanging } = hangsAfterMail();
    await journal.enqueue(run);
    const before = Date.now();
    await work(definition, { pollMs: HOUR, lockMs: HOUR });
    const signal = await hanging;
    expect(await (await work(definition)).worker.take("r1")).toBeGreaterThan(before + HOUR);
    expect(signal.aborted).toBe(false);
  });

  test("take() waits for a free place, and gets it before the backlog", async () => {
    const { journal, work } = newQueue();
    const [order, slow] = [[] as string[], gate()];
    await enqueueAll(journal, ["a", "b", "c"]);
    const step = ({ runId }) => order.push(runId) && slow.opened;
    const { worker } = await work(flow(step), { pollMs: HOUR, concurrency: 1 });
    await eventually(() => expect(order).toEqual(["a"]));
    const taking = Promise.all([worker.take("c"), worker.take("c")]);
    slow.open();
    await taking.then(() => worker.drain());
    expect(order).toEqual(["a", "c", "b"]);
  });

  test("drain() does not wait for a run of take()", async () => {
    const { journal, work, outputOf } = newQueue();
    await enqueueAll(journal, ["slow", "r1"]);
    const { worker } = await work(flow(({ runId }) => (runId === "slow" ? never() : "done")));
    void worker.take("slow");
    await worker.drain();
    expect(await outputOf()).toBe("done");
  });

  test("around() works under the lease on each turn, and what it returns is the result", async () => {
    const { journal, work, question, outputOf } = newQueue();
    const seen: unknown[] = [];
    async function around({ runId, input, stored }, next) {
      const result = await next().catch((error) => {
        seen.push(error.name);
        throw error;
      });
      seen.push(
        runId,
        input.prompt,
        stored,
        await statusOf(journal),
        await journal.forget(runId).catch(({ name }) => name),
      );
      return { ...result, output: result.output.toUpperCase() };
    }
    const { drain } = await work(deployer(), { around });
    await journal.enqueue({ ...run, data: { user: "ada" } }).then(() => drain());
    await journal.answer((await question()).id, true).then(() => drain());
    expect(seen).toEqual(["RunPaused", "r1", "Go.", { user: "ada" }, "unfinished", "RunLocked"]);
    expect(await outputOf()).toBe("DEPLOY DONE");
  });

  test.each([
    ["throws", (_, next) => next().then(() => Promise.reject(new Error("Not saved."))), "Not saved."],
    ["returns nothing", async (_, next) => void (await next()), "must return what next() gave it"],
    ["calls next() twice", (_, next) => next().then(next), "called next() twice"],
  ])("a run fails if around() %s", async (_, around, message) => {
    const { journal, work, outputOf } = newQueue();
    await journal.enqueue(run);
    await (await work(idle(), { around })).drain();
    await expect(outputOf()).rejects.toThrow(message);
  });
});

const MANY = Number(process.env.LISTED_RUNS ?? 1000);

test(`a page, an answer and an idle worker cost the same among ${MANY} runs as among 100`, async () => {
  const { store, spent } = counted();
  const { work } = newQueue(store);
  const journal = durable({ store });
  const { drain } = await work(deployer(), { ask: [{ tool: "deploy", expireAfterMs: HOUR }], concurrency: 50 });
  const rare = { tenant: "rare" };
  async function costsAmong(from: number, to: number) {
    for (let index = from; index < to; index++) {
      const tags = { plan: "pro", tenant: index % (to / 25) ? "common" : "rare" };
      await journal.enqueue({ runId: `run${100_000 + index}`, prompt: "Go.", tags });
    }
    await drain();
    const costs: unknown[] = [];
    for (const list of [journal.pending, journal.runs, (page) => journal.runs({ ...page, status: "paused" })]) {
      for (const tags of [undefined, { plan: "pro" }, rare, { plan: "pro", ...rare }]) {
        spent();
        expect(await list({ tags, limit: 20 })).toHaveLength(20);
        const { calls, rows } = spent();
        // Where two listings are crossed, the number of pages depends on how their runs interleave.
        const listings = Object.keys(tags ?? {}).length + Number(list !== journal.pending && list !== journal.runs);
        costs.push(listings > 1 ? calls <= 3 && rows <= 140 : { calls, rows });
      }
    }
    await drain();
    costs.push(spent());
    const [{ id }] = await journal.pending({ tags: { tenant: "common" }, limit: 1 });
    spent();
    await journal.answer(id, true);
    return [...costs, spent()];
  }
  const few = await costsAmong(0, 100);
  expect(few).not.toContain(false);
  expect(await costsAmong(100, MANY)).toEqual(few);
});
