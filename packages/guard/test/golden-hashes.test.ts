// The expected hashes were computed by commit 69bfd14. If one changes, a resumed run loses its `maxRepeats` streak.
import { toolInvocation } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import { expect, test } from "vitest";

/** The streaks that the guard stores after one call with these arguments. */
async function streaksAfter(args: object) {
  const inv = Object.assign(toolInvocation({ name: "search", args }), { path: "Desk/Worker/tool:1.0" });
  await guard({ maxRepeats: 1 }).tool(inv, async () => ({ content: "ok" }));
  return JSON.parse(JSON.stringify(inv.run.notes)).guard.enforce.rows;
}

test("JSON arguments keep their hash", async () => {
  expect(await streaksAfter({ query: 'é "🦉"', filter: { b: [1.5, null, true], a: {} } })).toEqual({
    "Desk/Worker/": {
      hash: "uIKB0g0Vak19iyJrRQjRTq",
      length: 1,
    },
  });
});

test("arguments that are not JSON keep their hash", async () => {
  const args = { tags: new Set(["a"]), since: new Date(0), count: 1n, none: undefined };
  expect(await streaksAfter(args)).toEqual({
    "Desk/Worker/": {
      hash: "noZg0Vq9DMCaHhU4tsz5EP",
      length: 1,
    },
  });
});
