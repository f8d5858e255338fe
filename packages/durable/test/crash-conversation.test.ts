import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectLegal } from "#support/invariants";
import { start, tempDir, useProgram, useStores } from "./setup.js";

// CRASH_POINTS=200 npx vitest run crash
const POINTS = Number(process.env.CRASH_POINTS ?? 3);
const program = useProgram("crashing-desk");

/** An unbroken run logs at least this many lines, at each of which a kill can come. */
const LINES = 100;
const kill = fc.record({ point: fc.integer({ min: 1, max: LINES }), ticks: fc.constantFrom(0, 0, 1, 2, 3, 5, 9) });
const plans = fc.sample(fc.tuple(kill, fc.option(kill, { freq: 2 })), { seed: 15, numRuns: POINTS, unbiased: true });

/** The sent messages of a history, each with its position. */
const placesOf = (messages) =>
  messages
    .filter(({ role }) => role !== "system")
    .flatMap(({ sent, content }, at) => (sent ? [`${content} at ${at}`] : []));

describe.each(useStores({ withFlaky: true }))("on %s", (_, newStore) => {
  test.each(plans)("a conversation that is killed at %j and %j resumes", async (first, second) => {
    const options = { store: newStore(), runId: "desk", log: join(tempDir(), "log") };
    const drive = (kill?) => start(process.execPath, program, JSON.stringify({ ...options, kill })).ended;
    expect((await drive(first)).signal).toBe("SIGKILL");
    if (second) await drive(second);
    const { output, history } = JSON.parse((await drive()).printed);
    const logged = (what) => readFileSync(options.log, "utf8").match(new RegExp(`(?<=^${what} ).+`, "gm")) ?? [];

    expect(output).toBe("Billing");
    for (const what of ["executed", "answered"]) expect([...new Set(logged(what))], what).toEqual(logged(what));
    expect(history.filter(({ sent }) => sent).map(({ content }) => content)).toEqual(logged("kept"));

    const earlier = new Map();
    for (const { name, messages } of logged("served").map((line) => JSON.parse(line))) {
      expectLegal(messages);
      // What a model has seen once, it sees at the same place in each later request.
      const before = earlier.get(name) ?? [];
      expect(placesOf(messages).slice(0, before.length)).toEqual(before);
      earlier.set(name, placesOf(messages));
    }
    expect(earlier.get("Helper")).toEqual([]);
  });
});
