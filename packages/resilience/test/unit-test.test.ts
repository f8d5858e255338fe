import { rateLimit, retry, timeout } from "@thenajs/resilience";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { busy, never } from "./stage.js";

useFakeTime();

/** The least that a user's unit test gives a tool middleware. */
const minimal = () => ({ name: "search", args: {}, run: {}, ctx: {}, meta: vi.fn() });

test.each([
  ["retry", () => retry({ tools: ["search"] })],
  ["timeout", () => timeout({ toolMs: 100 })],
  ["rateLimit", () => rateLimit({ concurrency: 1, tools: ["search"] })],
])("%s passes on the text of a minimal invocation", async (_, plugin) => {
  expect(await plugin().tool!(minimal(), async () => "found")).toBe("found");
});

test("retry repeats a minimal invocation", async () => {
  const next = vi
    .fn()
    .mockResolvedValueOnce({ content: "busy", isError: true, error: busy() })
    .mockResolvedValue("found");
  const result = retry({ tools: ["search"] }).tool!(minimal(), next);
  await pass(500);
  expect(await result).toBe("found");
});

test("timeout cuts off a minimal invocation, whose tool may have taken effect", async () => {
  const inv = minimal();
  const result = timeout({ toolMs: 100 }).tool!(inv, never);
  await pass(100);
  expect(await result).toMatchObject({ isError: true, content: expect.stringContaining("outcome unknown") });
  expect(inv.meta).toHaveBeenCalledWith({ timedOut: true, refusedBy: "timeout" });
});
