import { expect, test, vi } from "vitest";

test("the skills recipe answers from its skill's file", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await import("../recipes/skills.js");
  expect(log.mock.calls).toEqual([["Shoes can be returned for 30 days."]]);
});
