// For a long run: STRESS_RUNS=1000 STRESS_SEED=2 npx vitest run stress --reporter verbose
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DurablePlugin, durable } from "@thenajs/durable";
import { client } from "@thenajs/durable/bullmq";
import { expect, onTestFinished, test } from "vitest";
import { optionsFrom } from "#support/store-options";
import { start, tempDir, useProgram, useStores } from "./setup.js";

const RUNS = Number(process.env.STRESS_RUNS ?? 30);
const SEED = Number(process.env.STRESS_SEED ?? 1);
const LOCK_MS = 1000;
/** A worker is struck about once in this many calls. A run makes about ten. */
const CALLS_A_STRIKE = 35 + RUNS / 20;

const program = useProgram("stressed-worker");
const stores = useStores();
const CASES = [...stores, ...stores.filter(([name]) => name === "Redis").map(([, place]) => ["BullMQ", place])];

function randomFrom(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Keeps three workers going. After a random number of calls, the one that made the last is killed or stopped. */
function startWorkers(settings: object, random: () => number) {
  const strikes = { kills: 0, stops: 0 };
  let callsLeft = random() * CALLS_A_STRIKE;
  function spawn() {
    const { child } = start(process.execPath, program, JSON.stringify(settings));
    let isStruck = false;
    child.stdout.on("data", async (dots: string) => {
      callsLeft -= dots.length;
      if (callsLeft > 0 || isStruck) return;
      callsLeft = random() * 2 * CALLS_A_STRIKE;
      isStruck = true;
      if (strikes.kills <= strikes.stops) {
        strikes.kills++;
        child.kill("SIGKILL");
        return spawn();
      }
      strikes.stops++;
      child.kill("SIGSTOP");
      // Some wake with their leases, and most without.
      await sleep(LOCK_MS * (0.5 + 2 * random()));
      child.kill("SIGCONT");
      isStruck = false;
    });
  }
  for (let count = 0; count < 3; count++) spawn();
  return strikes;
}

const linesIn = (file: string) => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : []);

test.for(CASES)(
  `on %s, three workers finish ${RUNS} runs while they are killed and stopped`,
  { timeout: 120_000 + RUNS * 1000 },
  async ([name, place], { annotate }) => {
    const random = randomFrom(SEED);
    const options = JSON.parse(JSON.stringify(place()));
    const bullmq = name === "BullMQ" && { redis: options.redis, queue: options.prefix };
    const log = join(tempDir(), "effects");
    const [ada, bob] = [0, 1].map(() => {
      const journal = durable(optionsFrom(options));
      // While a client is open, it sends a wake-up for each write of its journal.
      const queue = bullmq && client({ ...bullmq, journal });
      onTestFinished(async () => {
        if (queue) await queue.close();
        await journal.dispose().then(() => journal.store.close());
      });
      return journal;
    });

    const runIds = Array.from({ length: RUNS }, (_, index) => `run${index}`);
    const drawn = (share: number) => new Set(runIds.filter(() => random() < share));
    const [paidEarly, ignored] = [drawn(0.3), drawn(0.4)];
    for (const runId of runIds) {
      await ada.enqueue({ runId, prompt: "Go.", ...(bullmq && { queue: bullmq.queue }) });
      if (paidEarly.has(runId)) await bob.signal(runId, "paid", "by signal");
    }
    const strikes = startWorkers({ options, bullmq, log, lockMs: LOCK_MS }, random);

    /** The answers that were accepted, by run and tool. */
    const accepted = new Map<string, unknown[]>();
    async function answer(journal: DurablePlugin, { id, runId, name }, decision) {
      try {
        await journal.answer(id, decision);
        accepted.set(`${runId} ${name}`, [...(accepted.get(`${runId} ${name}`) ?? []), decision]);
      } catch (error) {
        if (!["question_answered", "question_expired"].includes(error.code)) throw error;
      }
    }
    const asked = new Set<string>();
    const answering: Promise<unknown>[] = [];
    const ended = async () => (await Promise.all(["done", "failed"].map((status) => ada.runs({ status })))).flat();
    for (let turn = 0; turn % 10 || (await ended()).length < RUNS; turn++) {
      for (const question of await ada.pending()) {
        const { id, runId, name } = question;
        if (asked.has(id) || (name === "discount" && ignored.has(runId))) continue;
        asked.add(id);
        const [one, other] = random() < 0.5 ? [ada, bob] : [bob, ada];
        const rivals =
          name === "payment"
            ? [() => answer(one, question, { output: "by hand" }), () => other.signal(runId, "paid", "by signal")]
            : [() => answer(one, question, true), () => answer(other, question, false)];
        answering.push(...rivals.map((act) => sleep(random() * 5).then(act)));
      }
      await sleep(50);
    }
    await Promise.all(answering);

    const effects = linesIn(log);
    const happened = new Set(effects);
    expect(effects.length, "No effect happens twice.").toBe(happened.size);
    const totals: Record<string, number> = {};
    for (const runId of runIds) {
      const { status, error, dueAt, calls } = await ada.inspect(runId);
      expect({ runId, status, error, dueAt }).toEqual({ runId, status: "done" });
      const results = JSON.parse((await ada.result(runId)).output);
      expect(calls.map(({ name }) => name)).toEqual(["order", "ship", "payment", "sleep", "discount", "mail"]);
      for (const [index, { name, outcome }] of calls.entries()) {
        const call = `${runId} ${name}`;
        const [decision, ...others] = accepted.get(call) ?? [];
        totals[outcome] = (totals[outcome] ?? 0) + 1;
        expect(others, call).toEqual([]);
        if (name === "sleep") expect(results[index], call).toBe("Slept for 0.1 seconds.");
        else if (name === "payment") expect(results[index], call).toBe(decision ? "by hand" : "by signal");
        else if (decision || name === "order" || name === "mail") {
          if (outcome !== "unknown") expect([outcome, happened.has(call)], call).toEqual(["done", true]);
        } else {
          expect([outcome, happened.has(call)], call).toEqual([decision === false ? "denied" : "expired", false]);
        }
      }
    }
    expect(await ada.pending()).toEqual([]);
    expect(Math.min(strikes.kills, strikes.stops, totals.denied, totals.expired)).toBeGreaterThan(0);
    // A strike leaves at most one call of each of that worker's ten runs unknown.
    expect(totals.unknown ?? 0).toBeLessThanOrEqual(10 * (strikes.kills + strikes.stops));
    const errors = linesIn(`${log}.errors`);
    await annotate(JSON.stringify({ ...strikes, effects: effects.length, ...totals, errors: errors.length }));
  },
);
