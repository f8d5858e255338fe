// A fuzzer for whole conversations. THENA_CONVERSATIONS sets how many it draws, and THENA_SEED the first seed.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { converse } from "./conversations/conversation.js";
import { simulate } from "./conversations/simulation.js";

const COUNT = Number(process.env.THENA_CONVERSATIONS ?? 1500);
const FIRST_SEED = Number(process.env.THENA_SEED ?? 1);

test(`${COUNT} drawn conversations tell the truth of each effect, and come to an end`, { timeout: 0 }, async () => {
  // A release that has lost a tool makes the guard warn of its pattern.
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const seedsByFault: Record<string, number[]> = {};
  let shortest: string[] | undefined;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const { faults, story } = await simulate(seed, () => converse(seed)).catch((error) => ({
      faults: [String(error)],
      story: [error.stack],
    }));
    const [fault] = faults;
    if (fault) seedsByFault[fault] = [...(seedsByFault[fault] ?? []), seed];
    if (fault && story.length < (shortest?.length ?? Infinity)) shortest = [`Seed ${seed}`, ...story];
    await yieldToEventLoop();
  }
  const found = Object.entries(seedsByFault).map(
    ([fault, seeds]) => `${fault}: ${seeds.length}, as in ${seeds.slice(0, 8)}`,
  );
  expect(found, shortest?.join("\n")).toEqual([]);
});

test("an edit that a plugin would refuse does not reach the model if its journal is lost", async () => {
  const seed = 6095;
  const { faults, story } = await simulate(seed, () => converse(seed));
  expect(story.join("\n"), "The seed no longer draws this case").toMatch(
    /is m0: A forbidden wish.*journal of post 1 is lost/s,
  );
  expect(faults).toEqual([]);
});

test("a page that is loaded just as a waiting turn starts and reads a sent message shows that message once", async () => {
  const seed = 76573;
  const { faults, story } = await simulate(seed, () => converse(seed));
  expect(story.join("\n"), "The seed no longer draws this case").toMatch(
    /GET \/t to process 2\n.*for post 2\n.*\n.*m2,waiting,m3,waiting/,
  );
  expect(faults).toEqual([]);
});
