import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { start, useBundle } from "#support/processes";
import { tempDir, useStores } from "#support/stores";

// CRASH_POINTS=100 npx vitest run crash
const POINTS = Number(process.env.CRASH_POINTS ?? 3);
const program = useBundle(fileURLToPath(new URL("programs/payroll.ts", import.meta.url)));

const NUMBERS = Array.from({ length: 100 }, (_, n) => n);
const isDenied = (n: number) => n % 14 === 0;
const chains = Array.from({ length: 20 }, (_, chain) =>
  NUMBERS.slice(chain * 5, chain * 5 + 5).map((n) => (isDenied(n) ? "denied" : { n })),
);
const UNBROKEN = `${JSON.stringify(chains)}\n\n(8 of the calls gave an error or were denied: send.)`;

const kill = (max: number) => fc.record({ point: fc.integer({ min: 1, max }), ticks: fc.nat(5) });
const plans = fc.sample(fc.tuple(kill(207), kill(40)), { seed: 28, numRuns: POINTS, unbiased: true });

describe.each(useStores().filter(([name]) => /files|postgres/i.test(name)))("on %s", (_, newStore) => {
  /** Runs the program once for each kill, and then to its end. */
  async function play(kills, isIdempotent = false) {
    const options = { store: newStore(), log: join(tempDir(), "log"), isIdempotent };
    let printed = "";
    for (const kill of [...kills, undefined]) {
      ({ printed } = await start(process.execPath, program, JSON.stringify({ ...options, kill })).ended);
    }
    const sent = readFileSync(options.log, "utf8").match(/(?<=^send )\d+/gm) ?? [];
    expect(sent.map(Number).filter(isDenied)).toEqual([]);
    return { output: JSON.parse(printed), sent: sent.map(Number).sort((a, b) => a - b) };
  }
  const ALLOWED = NUMBERS.filter((n) => !isDenied(n));

  test("an unbroken run makes each allowed call", async () => {
    expect(await play([])).toEqual({ output: UNBROKEN, sent: ALLOWED });
  });

  test.each(plans)("each effect happens once or is reported as unknown, when killed at %j and %j", async (...kills) => {
    const { output, sent } = await play(kills.slice(0, 2));
    expect(sent).toEqual([...new Set(sent)]);
    if (output === UNBROKEN) return expect(sent).toEqual(ALLOWED);
    const told = (outcome: string) =>
      Array.from(output.matchAll(new RegExp(`^- send\\({"n":(\\d+)}\\) ${outcome}`, "gm")), ([, n]) => Number(n));
    const [made, unknown] = [told("was made"), told("has an unknown outcome")];
    expect(output).toMatch(/^The script failed. A call of send did not finish: Outcome unknown/);
    expect(sent.filter((n) => !unknown.includes(n))).toEqual(made.sort((a, b) => a - b));
  });

  test.each(plans)(
    "with idempotent tools the result is the unbroken run's, when killed at %j and %j",
    async (...kills) => {
      const { output, sent } = await play(kills.slice(0, 2), true);
      expect({ output, sent: [...new Set(sent)] }).toEqual({ output: UNBROKEN, sent: ALLOWED });
    },
  );
});
