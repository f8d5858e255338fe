// What becomes of a queued run when its worker dies or stalls, its store fails, or the clock jumps.
import { scriptedProvider } from "@thenajs/core/testing";
import { memory, type Store } from "@thenajs/store";
import { expect, test } from "vitest";
import { HOUR, never, newQueue, run, statusOf, useClock } from "./queue.js";
import { agent, asksFor, call, flow, gate, spyTool } from "./setup.js";

const LEASE_MS = 30_000;

/** A store as a worker on another machine sees it: its leases name no process here. After `die()` its writes are lost. */
function fromAfar(store: Store) {
  let isDead = false;
  const swap = (head, from, to) => head.replace(`"token":"${from}`, `"token":"${to}`);
  const mine = new Map<string, string>();
  function write(key, change) {
    const token = JSON.parse(change.head).custody.holder?.token;
    if (token && !mine.has(token)) mine.set(token, `far_1_${crypto.randomUUID()}`);
    return store.write(key, { ...change, head: token ? swap(change.head, token, mine.get(token)) : change.head });
  }
  async function read(key, from) {
    const log = await store.read(key, from);
    return log && { ...log, head: [...mine].reduce((head, [near, far]) => swap(head, far, near), log.head) };
  }
  const through = { ...store, read, write: async (key, change) => isDead || write(key, change) };
  function die() {
    isDead = true;
  }
  return { through, die };
}

/** Starts one worker after another until `isOver`. Each dies when its definition calls `die`. */
async function dieRepeatedly(queue, define, isOver: () => Promise<boolean>) {
  const skip = useClock();
  let deaths = 0;
  while (!(await isOver())) {
    const far = fromAfar(queue.store);
    const died = gate();
    const die = () => {
      deaths++;
      far.die();
      died.open();
      return never();
    };
    const { worker } = await queue.work(define(die), { through: far.through });
    await Promise.race([worker.drain().catch(() => {}), died.opened]);
    await worker.close({ drainMs: 0 });
    skip(LEASE_MS + 1);
  }
  return deaths;
}
const hasEnded = (journal, runId?) => async () => ["done", "failed"].includes(await statusOf(journal, runId));

test("a run is given up after ten deaths in a row, and gets ten more when it is enqueued again", async () => {
  const queue = newQueue();
  await queue.journal.enqueue(run);
  expect(await dieRepeatedly(queue, (die) => flow(die), hasEnded(queue.journal))).toBe(10);
  await expect(queue.outputOf()).rejects.toThrow("given up: 10 workers in a row died");
  await queue.journal.enqueue(run);
  await (await queue.work(flow(() => "done"))).drain();
  expect(await queue.outputOf()).toBe("done");
});

test("a death does not count against a run once a call has finished", async () => {
  const queue = newQueue();
  const mail = spyTool("mail");
  function define(die) {
    let calls = 0;
    const next = () => (mail.calls.length < 12 ? { toolCalls: [call("mail", { n: mail.calls.length })] } : "done");
    return agent(
      "A",
      scriptedProvider(() => (calls++ ? die() : next())),
      [mail],
      { maxRounds: 20 },
    );
  }
  await queue.journal.enqueue(run);
  expect(await dieRepeatedly(queue, define, hasEnded(queue.journal))).toBe(12);
  expect([await queue.outputOf(), mail.calls.length]).toEqual(["done", 12]);
});

test("the runs that were under way beside one that kills its workers are not given up with it", async () => {
  const queue = newQueue();
  const runIds = ["a", "killer", "z"];
  for (const runId of runIds) await queue.journal.enqueue({ runId, prompt: "Go." });
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const define = (die) =>
    flow(({ runId }) => (runId === "killer" ? pause(10).then(die) : pause(60).then(() => "done")));
  await dieRepeatedly(queue, define, async () =>
    (await queue.journal.runs()).every(({ status }) => status === "done" || status === "failed"),
  );
  expect((await queue.journal.runs()).map(({ status }) => status)).toEqual(["done", "failed", "done"]);
});

test("a failing store is no death, and the run goes on once the store is back", async () => {
  const skip = useClock();
  const store = memory();
  const { journal, work, outputOf } = newQueue(store);
  const mail = spyTool("mail");
  await journal.enqueue(run);
  let isBack = false;
  for (let outages = 0; outages < 12; outages++) {
    let isDown = false;
    const write = (key, change) =>
      isDown && !isBack ? Promise.reject(new Error("The store is down.")) : store.write(key, change);
    const began = gate();
    const model = scriptedProvider(() => {
      isDown = true;
      began.open();
      return never();
    });
    const { worker } = await work(agent("A", model), { through: { ...store, write }, pollMs: HOUR });
    await began.opened;
    // It cannot hand the run back, and goes on trying for seconds.
    void worker.close({ drainMs: 0 });
    skip(LEASE_MS + 1);
  }
  isBack = true;
  await (await work(agent("A", asksFor([call("mail")]), [mail]))).drain();
  expect([await outputOf(), mail.calls.length]).toEqual(["mail done", 1]);
});

test.each([
  ["has run out", LEASE_MS + 1],
  ["was renewed before the clock was set back", -HOUR],
])("a lease that %s passes on, and its holder does no more", async (_, jumpMs) => {
  const skip = useClock();
  const { store, journal, work, outputOf } = newQueue();
  const [mail, asked, stalled] = [spyTool("mail"), gate(), gate<unknown>()];
  const slow = scriptedProvider(() => {
    asked.open();
    return stalled.opened;
  });
  await journal.enqueue(run);
  const first = await work(agent("A", slow, [mail]), { through: fromAfar(store).through, pollMs: HOUR });
  await asked.opened;
  const second = await work(agent("A", asksFor([call("mail")]), [mail]));
  await second.drain();
  expect(mail.calls).toEqual([]);
  skip(jumpMs);
  await second.drain();
  stalled.open({ toolCalls: [call("mail")] });
  await first.worker.close();
  expect([await outputOf(), mail.calls.length, first.errors]).toEqual(["mail done", 1, []]);
});

test("a run that was enqueued or answered stays due when the clock is set back", async () => {
  const skip = useClock();
  const { journal, work, question } = newQueue();
  const { drain } = await work(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]));
  await journal.enqueue(run);
  skip(-HOUR);
  await drain();
  await journal.answer((await question()).id, true);
  skip(-HOUR);
  await drain();
  expect(await statusOf(journal)).toBe("done");
});
