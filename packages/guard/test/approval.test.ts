import { setImmediate as tick } from "node:timers/promises";
import { RunInterrupt } from "@thenajs/core";
import { guard } from "@thenajs/guard";
import { expect, test, vi } from "vitest";
import { gate, stage, twice } from "./stage.js";

test("the tool does not start while the approver thinks", async () => {
  const asked = gate<any>();
  const answer = gate<boolean>();
  const approve = (question: any) => {
    asked.open(question);
    return answer.opened;
  };
  const plugin = guard({ ask: [{ tool: "pay", reason: "Costs money." }], approve });
  const { results, ran } = await stage([[["pay", { usd: 5 }]]], [plugin]);
  const done = results({ runId: "r" });
  expect(await asked.opened).toEqual({
    path: expect.stringContaining("Worker/"),
    name: "pay",
    args: { usd: 5 },
    reason: "Costs money.",
    run: expect.objectContaining({ runId: "r" }),
    signal: expect.any(AbortSignal),
  });
  await tick();
  expect(ran).toEqual([]);
  answer.open(true);
  expect(await done).toEqual(["ok"]);
});

test("in a batch, each answer goes to its own call", async () => {
  const approve = async ({ args }: any) => {
    if (args.usd === 500) await tick();
    return { approved: args.usd === 5, reason: "Too dear." };
  };
  const batch: any = [500, 5].map((usd) => ["pay", { usd }]);
  const { results, ran } = await stage([batch], [guard({ ask: ["pay"], approve })]);
  expect(await results()).toEqual(['The call to "pay" was not approved, and did not run. Too dear.', "ok"]);
  expect(ran).toEqual([["pay", { usd: 5 }]]);
});

test.each([[false], [undefined], [null], ["no"], [1], [{}], [{ approved: "false" }]])(
  "the answer %o is a rejection",
  async (answer: any) => {
    const { results, ran, nodes } = await stage([["pay"]], [guard({ ask: ["pay"], approve: () => answer })]);
    await results();
    expect(ran).toEqual([]);
    expect(nodes[0].guard).toBe("rejected");
  },
);

test("an approver that throws denies, even with an AbortError of its own", async () => {
  const approve = () => Promise.reject(new DOMException("pager timed out", "AbortError"));
  const { results, ran } = await stage([["pay"]], [guard({ ask: ["pay"], approve })]);
  expect(await results()).toEqual([expect.not.stringContaining("pager")]);
  expect(ran).toEqual([]);
});

const doubling = {
  name: "doubling",
  tool: (inv: any, next: any) => {
    inv.args.order.usd *= 2;
    return next();
  },
};
const order: any = [[["pay", { order: { usd: 5 } }]]];

test.each([5, 10])("an interrupt from the question about %i pauses the run", async (usd) => {
  const pause = new RunInterrupt("paused");
  const approve = ({ args }: any) => args.order.usd !== usd || Promise.reject(pause);
  const { results, ran } = await stage(order, [guard({ ask: ["pay"], approve }), doubling]);
  await expect(results()).rejects.toBe(pause);
  expect(ran).toEqual([]);
});

test("an abort reaches the approver, and a yes that comes later runs nothing", async () => {
  const asked = gate<AbortSignal>();
  const answer = gate<boolean>();
  const onDecision = vi.fn();
  const approve = ({ signal }: any) => {
    asked.open(signal);
    return answer.opened;
  };
  const { app, ran } = await stage([["pay"]], [guard({ ask: ["pay"], approve, onDecision })]);
  const run = app.run({ prompt: "Go." });
  const signal = await asked.opened;
  run.abort("stop");
  await expect(run.result).rejects.toBe("stop");
  answer.open(true);
  await tick();
  expect(signal.aborted).toBe(true);
  expect(ran).toEqual([]);
  expect(onDecision).not.toHaveBeenCalled();
});

test("arguments that an inner layer changed are asked about again, and those are what runs", async () => {
  const asked: any[] = [];
  const approve = ({ args }: any) => asked.push(args) > 0;
  const { results, ran } = await stage(order, [guard({ ask: ["pay"], approve }), doubling]);
  await results();
  expect(asked).toEqual([{ order: { usd: 5 } }, { order: { usd: 10 } }]);
  expect(ran).toEqual([["pay", asked[1]]]);
});

test("a call that changes again while it is asked about is denied", async () => {
  let held: any;
  const holding = {
    name: "holding",
    tool: (inv: any, next: any) => {
      held = inv.args.order;
      return next();
    },
  };
  const approve = () => {
    if (held) held.usd = 1000;
    return true;
  };
  const { results, ran, nodes } = await stage(order, [guard({ ask: ["pay"], approve }), doubling, holding]);
  await results();
  expect(ran).toEqual([]);
  expect(nodes[0]).toMatchObject({ guard: "deny", guardRule: "changed" });
});

test("an approver cannot change what runs", async () => {
  const approve = ({ args }: any) => ++args.order.usd > 0;
  const { results, ran } = await stage(order, [guard({ ask: ["pay"], approve })]);
  await results();
  expect(ran).toEqual([["pay", { order: { usd: 5 } }]]);
});

test("an inner retry, a wrapped tool or another key order asks nobody twice", async () => {
  const approve = vi.fn(() => true);
  const wrapping = {
    name: "wrapping",
    tool: (inv: any, next: any) => inv.attempt(next, { tool: { ...inv.tool }, args: { b: 2, a: 1 } }),
  };
  const { results, ran } = await stage(
    [[["pay", { a: 1, b: 2 }]]],
    [guard({ ask: ["pay"], approve }), twice, wrapping],
  );
  await results();
  expect(ran).toHaveLength(2);
  expect(approve).toHaveBeenCalledTimes(1);
});
