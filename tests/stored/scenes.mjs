// What each fixture holds. record.mjs copies this file into a build of an old commit, and runs it there.
// Usage: node scenes.mjs <settings as JSON>. It plays one scene, and prints what the commit's public API then says.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { durable, RunPaused } from "@thenajs/durable";
import { browser, CHAT, createApp, PICTURE, QUOTAS } from "./app.mjs";

const { scene, argument, dir, redis, clockShiftMs, hasFormat2 } = JSON.parse(process.argv[2]);

// Keep this machine out of the data: a failed job stores its stack, and a lock stores a hash of the host's name.
Error.stackTraceLimit = 0;
os.hostname = () => "recorder";
syncBuiltinESMExports();

const realNow = Date.now;
globalThis.Date = class extends Date {
  constructor(...parts) {
    super(...(parts.length ? parts : [Date.now()]));
  }
  static now = () => realNow() + clockShiftMs;
};

const journal = durable(dir ? { dir } : { redis });
// 69bfd14 has no tags.
const tagged = (tenant) => hasFormat2 && { tags: { tenant } };

function dieIn(name) {
  if (name === "ship" || name === "track") process.kill(process.pid, "SIGKILL");
}

const OUTAGE = "The model is down.";
const unlessExpected = (error) => {
  if (!(error instanceof RunPaused) && !error.message.includes(OUTAGE)) throw error;
};

/** Makes one run. `send` goes to it during `charge`, and with `fails` the model is down after that tool. */
async function run(runId, prompt, { send, fails, answer, resumes, ...options } = {}) {
  let handle;
  const { app, calls } = await createApp({
    journal,
    askUser: hasFormat2,
    onCall(name) {
      if (name === "charge" && send) handle.send(send);
      if (name === "model" && fails && calls.includes("charge")) throw new Error(OUTAGE);
      dieIn(name);
    },
  });
  handle = app.run({ runId, prompt, ...tagged("acme"), ...options });
  await handle.catch(unlessExpected);
  const [question] = await journal.pending(runId);
  if (answer !== undefined) await journal.answer(question.id, answer);
  if (resumes) await app.run(await journal.input(runId));
  return question && { [runId]: question.id };
}

async function until(isReady) {
  while (!(await isReady())) await sleep(20);
}

async function chatAs(...owners) {
  const { chatHandler } = await import("@thenajs/chat");
  // The pause lets the handler store what the page has seen so far.
  const onCall = (name) => name === "ship" && sleep(300).then(() => dieIn(name));
  const { app } = await createApp({ journal, handoffs: true, onCall });
  const chat = chatHandler(app, { journal, ...CHAT });
  return owners.map((owner) => browser(chat, owner));
}

const scenes = {
  async runs() {
    const input = { attachments: [PICTURE], state: { memory: ["Zoë likes trains."] }, budget: { maxChatCalls: 9 } };
    const refund = "Please charge, then refund.";
    const ask = "Please charge, then ask_user.";
    const send = "By train.";
    const format1 = [
      ["done", refund, { answer: true, resumes: true }],
      ["failed", "Please charge.", { fails: true }],
      ["paused", refund, { ...input, ...tagged("globex") }],
      ["approved", refund, { answer: true }],
      ["denied", refund, { answer: { approved: false, reason: "Too late." } }],
    ];
    const format2 = [
      ["sent-done", "Please charge.", { send }],
      ["sent-failed", "Please charge.", { send, fails: true }],
      ["sent-paused", refund, { send }],
      ["result-open", ask, tagged("globex")],
      ["result-given", ask, { answer: { output: { seat: 12 } } }],
      ["result-error", ask, { answer: { error: "Nobody is in." } }],
      ["result-done", ask, { answer: { output: "A window seat." }, resumes: true }],
    ];
    const questionIds = {};
    for (const plan of hasFormat2 ? [...format1, ...format2] : format1) Object.assign(questionIds, await run(...plan));
    return { questionIds };
  },
  killedRun: () => run(...argument),
  listRuns: async () => ({ runs: await journal.runs(), pending: await journal.pending() }),

  async jobs() {
    const { client, worker } = await import("@thenajs/durable/bullmq");
    let isDown = false;
    const { app, calls } = await createApp({
      journal,
      askUser: hasFormat2,
      onCall() {
        if (isDown && calls.at(-2) === "charge") throw new Error(OUTAGE);
      },
    });
    const queue = client({ redis, journal });
    const enqueue = (runId, prompt, options) => queue.enqueue({ runId, prompt, data: { user: "ada" }, ...options });
    async function pause(runId, prompt, options) {
      await enqueue(runId, prompt, options);
      await until(async () => (await journal.pending(runId)).length);
      return (await journal.pending(runId))[0].id;
    }

    const working = worker(app, { redis, journal });
    const result = await queue.result(await enqueue("done", "Please charge."));
    isDown = true;
    await queue.result(await enqueue("failed", "Please charge.")).catch(unlessExpected);
    isDown = false;
    await pause("paused", "Please charge, then refund.");
    const answered = await pause("answered", "Please charge, then refund.");
    if (hasFormat2) await pause("result-open", "Please charge, then ask_user.", tagged("acme"));
    await working.close();

    await queue.answer(answered, true);
    await enqueue("waiting", "Please charge.", { attachments: [PICTURE], budget: { maxChatCalls: 9 } });
    if (hasFormat2) await enqueue("waiting-tagged", "Please charge.", tagged("globex"));
    await queue.close();
    return { result, pending: await journal.pending() };
  },

  async quota() {
    const { quota } = await import("@thenajs/resilience");
    // Each app stands for a process, and stores its own share of a total.
    for (const tenant of ["acme", "acme", "globex"]) {
      const { app } = await createApp({ plugins: Object.values(QUOTAS).map((one) => quota({ ...one, redis })) });
      await app.run({ prompt: "Please charge.", data: { tenant } });
      await app.dispose();
    }
  },

  async threads() {
    const [ada, bob] = await chatAs("ada", "bob");
    const url = `data:${PICTURE.mediaType};base64,${PICTURE.data}`;
    const files = [{ type: "file", mediaType: PICTURE.mediaType, filename: "receipt.png", url }];
    await ada.say("file", "m1", "Please charge.", { files });
    await ada.say("edit", "m1", "Please say hello.");
    await ada.say("edit", "m2", "Please say one.");
    await ada.say("edit", "m3", "Please say more.");
    await ada.say("edit", "m2", "Please say two.", { edit: true });
    await ada.say("handoff", "m1", "Please transfer_to_Billing.");
    await ada.say("paused", "m1", "Please charge, then refund.");
    await ada.say("asked", "m1", "Please charge, then ask_user.");
    await bob.say("file", "m1", "Please say Bob.");

    const threads = {};
    for (const id of ["file", "edit", "handoff", "paused", "asked"]) threads[id] = await ada.get(`/${id}`);
    // A turn's journal is removed after its stream has ended.
    await until(async () => (await journal.runs()).length === 2);
    return { threads, pending: await journal.pending() };
  },
  async killedTurn() {
    const [ada] = await chatAs("ada");
    await ada.say("died", "m1", "Please say hello.");
    await ada.say("died", "m2", "Please charge, then ship.");
  },
  async listThreads() {
    const [ada] = await chatAs("ada");
    return { list: await ada.get() };
  },
};

const seen = await scenes[scene]();
process.stdout.write(JSON.stringify(seen ?? {}), () => process.exit());
