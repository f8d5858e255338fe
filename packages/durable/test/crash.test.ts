import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { start, tempDir, useProgram, useStores } from "./setup.js";

// CRASH_POINTS=200 npx vitest run crash
const POINTS = Number(process.env.CRASH_POINTS ?? 6);
const program = useProgram("crashing");

/** The counts of an unbroken run. `points` is the number of log lines, at each of which a kill can come. */
const WHOLE = { chatCalls: 13, toolCalls: 14, points: 108 };
/** A run with a tight budget ends before its last model call, so it has fewer points. */
const TIGHT_POINTS = 105;
/** The guard lets three of the four posts through. */
const OUTPUT =
  "A(mail done|Helper(look done|mail done|mail done)|look done|mail done) B(look done|look done|mail done|mail done) " +
  "C(post done|post done) C(post done|denied)";
/** The calls that must not run twice, in the order of the output. */
const EFFECTS = ["A/tool:1.0", "Helper/tool:1.1", "Helper/tool:2.0", "A/tool:2.0", "B/tool:2.0", "B/tool:2.1"].concat([
  "C/tool:1.0",
  "C/tool:1.1",
  "C#2/tool:1.0",
]);

const kill = fc.record({
  point: fc.integer({ min: 1, max: WHOLE.points }),
  ticks: fc.constantFrom(0, 0, 1, 2, 3, 5, 9),
});
const again = fc.record({ point: fc.integer({ min: 1, max: 60 }), ticks: fc.nat(3) });
const plan = fc.record({
  first: kill,
  second: fc.option(again, { freq: 2 }),
  tight: fc.constantFrom(false, false, true),
});
const plans = fc.sample(plan, { seed: 20_240_607, numRuns: POINTS, unbiased: true });

describe.each(useStores({ withFlaky: true }))("on %s", (_, newStore) => {
  function newRun(budget) {
    const options = { store: newStore(), runId: "job", log: join(tempDir(), "log"), budget };
    return {
      async drive(kill?) {
        const { printed, signal } = await start(process.execPath, program, JSON.stringify({ ...options, kill })).ended;
        return signal ?? JSON.parse(printed);
      },
      log: () => readFileSync(options.log, "utf8").trim().split("\n"),
    };
  }
  const shortened = (output) => output.replace(/The call to "post" was denied[^|)]*/, "denied");

  test("an unbroken run gives the output and counts that the crash tests expect", async () => {
    const { output, usage, points } = await newRun({}).drive();
    expect({ chatCalls: usage.chatCalls, toolCalls: usage.toolCalls, points }).toEqual(WHOLE);
    expect(shortened(output)).toBe(OUTPUT);
  });

  test.each(plans)("a run that is killed resumes: %j", async ({ first, second, tight }) => {
    // A model call in flight at a kill may have been paid for, and counts. At most two are in flight at once.
    const maxChatCalls = tight ? WHOLE.chatCalls - 1 : WHOLE.chatCalls + 4;
    const { drive, log } = newRun({ maxChatCalls, maxToolCalls: WHOLE.toolCalls });
    const point = tight ? Math.min(first.point, TIGHT_POINTS) : first.point;
    expect(await drive({ ...first, point })).toBe("SIGKILL");
    if (second) await drive(second);
    const beforeLast = log();
    const { output, error, usage } = await drive();
    const lines = log();
    const times = (what, place = "", among = lines) =>
      among.filter((line) => line.startsWith(`${what} `) && line.endsWith(place)).length;

    const provesStored = (served) => (line) =>
      line === served.replace(/^served/, "finished") ||
      line.startsWith(served.replace(/^served (.*)chat:(\d+)$/, "executed $1tool:$2."));
    const paidAgain = lines.filter(
      (line, at) => line.startsWith("served") && lines.slice(0, at).some(provesStored(line)),
    );
    expect(paidAgain).toEqual([]);
    expect(times("served")).toBeLessThanOrEqual(usage.chatCalls);
    expect(usage.chatCalls).toBeLessThanOrEqual(maxChatCalls);
    for (const place of EFFECTS) expect(times("executed", place), place).toBeLessThanOrEqual(1);
    expect(times("executed", "C#2/tool:1.1")).toBe(0);
    if (tight) return expect(error).toBe("maxChatCalls");

    expect(error).toBeUndefined();
    expect(usage).toMatchObject({ toolCalls: WHOLE.toolCalls, tokens: WHOLE.chatCalls * 10 });
    const UNKNOWN = /Outcome unknown[^|)]*/;
    const results = output.match(new RegExp(`(mail|post) done|${UNKNOWN.source}`, "g"));
    let index = 0;
    const expected = OUTPUT.replace(/(mail|post) done/g, (done) => {
      const [place, result] = [EFFECTS[index], results[index++]];
      // An outcome may be unknown only if a killed process was starting that tool. Any other tool ran exactly once.
      const isUnknown = UNKNOWN.test(result) && times("starting", place, beforeLast) > 0;
      expect(isUnknown || times("executed", place) === 1, place).toBe(true);
      return isUnknown ? result : done;
    });
    expect(shortened(output)).toBe(expected);
  });
});
