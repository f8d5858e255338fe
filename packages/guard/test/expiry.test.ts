import { toolInvocation } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import { afterEach, beforeEach, expect, test, vi } from "vitest";

const DAY_MS = 86_400_000;
const EXPIRED = 'The call to "publish" was not approved, and did not run. Nobody answered in time.';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function publish(approve, expireAfterMs = DAY_MS, signal?: AbortSignal) {
  const inv = toolInvocation({ name: "publish", ...(signal && { signal }) });
  const next = vi.fn(async () => ({ content: "published" }));
  const result = guard({ ask: [{ tool: "publish", expireAfterMs }], approve }).tool(inv, next);
  return { inv, next, result };
}

const yesAfter = (ms) => new Promise((resolve) => setTimeout(resolve, ms, true));

test.each([1, 60])("a question expires after %i days, and the approver's signal aborts", async (days) => {
  const questions: { signal: AbortSignal }[] = [];
  const untilAborted = (question) => {
    questions.push(question);
    return new Promise((_, reject) => question.signal.addEventListener("abort", reject));
  };
  const { inv, next, result } = publish(untilAborted, days * DAY_MS);
  await vi.advanceTimersByTimeAsync(days * DAY_MS - 1);
  expect(questions).toMatchObject([{ expireAfterMs: days * DAY_MS, signal: { aborted: false } }]);
  await vi.advanceTimersByTimeAsync(1);
  expect(await result).toEqual({ content: EXPIRED, isError: true, denied: true });
  expect([inv.recorded.guard, next.mock.calls, questions[0].signal.aborted]).toEqual(["expired", [], true]);
});

test("an answer in time runs the call, and leaves no timer", async () => {
  expect(await publish(() => true).result).toEqual({ content: "published" });
  expect(vi.getTimerCount()).toBe(0);
});

test("an abort leaves no timer, even if the approver ignores it", async () => {
  const stopping = new AbortController();
  publish(() => new Promise(() => {}), DAY_MS, stopping.signal);
  await vi.advanceTimersByTimeAsync(1);
  expect(vi.getTimerCount()).toBe(1);
  stopping.abort();
  expect(vi.getTimerCount()).toBe(0);
});

test("an approver that keeps the deadline itself is waited for, and may answer that it has passed", async () => {
  const slow = publish(({ takeOverDeadline }) => takeOverDeadline() ?? yesAfter(2 * DAY_MS));
  await vi.advanceTimersByTimeAsync(2 * DAY_MS);
  expect(await slow.result).toEqual({ content: "published" });

  const { inv, result } = publish(() => ({ approved: false, expired: true }));
  expect([(await result).content, inv.recorded.guard]).toEqual([EXPIRED, "expired"]);
});

test("expireAfterMs must be a positive time, on a rule that asks", () => {
  const approve = () => true;
  expect(() => guard({ ask: [{ tool: "a", expireAfterMs: 0 }], approve })).toThrow('"ask[0].expireAfterMs" must be');
  expect(() => guard({ deny: [{ tool: "a", expireAfterMs: 5 }] })).toThrow("expireAfterMs");
});
