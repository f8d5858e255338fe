import { durable, RunPaused } from "@thenajs/durable";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectLegal } from "#support/invariants";
import { CALLS, conversation, hashOf } from "./conversation.js";
import { REMOVABLE } from "./plugins.js";
import { NO_TIMEOUT, settings } from "./settings.js";
import { drawnStore, useDrawnStores } from "./stores.js";

const MOST_RESUMES = 300;
const STOPPED = new Error("stopped");
const onStore = useDrawnStores();

/** A moment in a run: so many turns of the event loop after its n-th event. The turns reach into journal writes. */
const moment = { event: fc.nat(40), ticks: fc.nat(3) };

const scenario = fc.record({
  steps: fc.array(fc.constantFrom("team", "team", "team", "parallel", "loop"), { minLength: 1, maxLength: 2 }),
  replies: fc.array(fc.array(fc.constantFrom(...CALLS), { maxLength: 3 }), { minLength: 2, maxLength: 6 }),
  plugins: fc.subarray(REMOVABLE.filter((name) => name !== "toolSearch")).map((names) => ["guard", ...names]),
  /** What the caller does during each of the first runs. */
  runs: fc.array(
    fc.record({
      sends: fc.array(fc.record({ ...moment, hasId: fc.boolean() }), { maxLength: 3 }),
      stop: fc.option(fc.record(moment), { freq: 2 }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
  answers: fc.array(fc.constantFrom("yes", "no", "later"), { maxLength: 6 }),
  store: drawnStore,
});

const ANSWERS = { approval: { yes: true, no: false }, result: { yes: { output: "Blue." }, no: { error: "Gone." } } };

/** Runs to the end, and then once more. Each resume is sent the unread messages again, and all that have an id. */
async function play(drawn, store, met) {
  const log = { effects: [] };
  const desk = durable({ store });
  const answers = [...drawn.answers];
  /** Every message that a run took, with its id. */
  const accepted = new Map();
  /** The request that each reply first answered, and where each message first entered the history. */
  const [requests, places] = [new Map(), new Map()];
  const questions = new Map();
  const faults = [];
  const expectAsBefore = (known, key, now) => {
    if ((known.get(key) ?? now) !== now) faults.push(`${key} had ${known.get(key)}, and now has ${now}`);
    known.set(key, now);
  };

  async function runOnce({ sends = [], stop = null } = {}, unread = []) {
    const stopping = new AbortController();
    const send = (text, id) => handle.send(text, { id }) && accepted.set(text, id);
    let events = 0;
    const at = ({ event, ticks }, act) => {
      const after = (left) => (left ? setImmediate(after, left - 1) : act());
      if (event === events) after(ticks);
    };
    const histories = [];
    const outside = {
      name: "outside",
      outermost: true,
      onEvent() {
        for (const one of sends) at(one, () => send(`m${accepted.size}`, one.hasId ? `id${accepted.size}` : undefined));
        if (stop) at(stop, () => stopping.abort(STOPPED));
        events++;
      },
      async chat(inv, next) {
        histories.push([...inv.messages]);
        const request = hashOf(inv.messages);
        const reply = await next();
        expectAsBefore(requests, inv.path, request);
        return reply;
      },
    };
    const app = await conversation(drawn, { journal: durable({ store }), log, outside });
    const handle = app.run({ runId: "run", prompt: "Go.", stream: true, signal: stopping.signal });
    for (const [text, id] of accepted) if (id || unread.some(({ content }) => content === text)) send(text, id);

    const parts = [];
    const read = async () => {
      for await (const part of handle.parts()) parts.push(part);
    };
    const error = await read().catch((thrown) => thrown);
    await handle.catch(() => {});
    await app.dispose();

    for (const history of [...histories, handle.state.history]) expectLegal(history);
    for (const { type, path, message, toolCallId, replayed, depth } of parts) {
      if (type === "message") expectAsBefore(places, message.content, path);
      if (type === "tool-result" && questions.has(path)) expectAsBefore(questions, path, toolCallId);
      if (replayed) met.add(`replayed ${type}${depth ? " of a sub-agent" : ""}`);
    }
    expect(faults, "a resume differs from the run before it").toEqual([]);
    expect([...new Set(log.effects)], "an effect happened twice").toEqual(log.effects);
    return { error, history: handle.state.history, unread: handle.unread };
  }

  let unread = [];
  for (let resumes = 0; resumes < MOST_RESUMES; resumes++) {
    const ended = await runOnce(drawn.runs[resumes], unread);
    unread = ended.unread;
    if (!ended.error) {
      const read = ended.history.filter(({ sent }) => sent);
      const all = [...read, ...unread].map(({ content }) => content);
      expect(all.sort(), "a message is not read once, or else unread").toEqual([...accepted.keys()].sort());
      expect([...places.keys()].sort()).toEqual(read.map(({ content }) => content).sort());
      expect((await runOnce({}, unread)).history, "a finished run changed").toEqual(ended.history);
      return;
    }
    if (ended.error === STOPPED) continue;
    if (!(ended.error instanceof RunPaused)) throw ended.error;

    const open = await desk.pending("run");
    expect(open, "the run paused with no question").not.toEqual([]);
    for (const { id, kind, path, toolCallId } of open.sort((a, b) => a.path.localeCompare(b.path))) {
      expectAsBefore(questions, path, toolCallId);
      met.add(`${kind}${path.includes("Helper") ? " in a sub-agent" : ""}`);
      const answer = answers.shift() ?? "yes";
      if (answer !== "later") await desk.answer(id, ANSWERS[kind][answer]);
    }
  }
  expect.fail("the run never gets past its pauses");
}

test("a conversation with handoffs, sub-agents and sent messages survives pauses and stops", NO_TIMEOUT, async () => {
  const { options, isFull } = settings(40);
  const met = new Set();
  await fc.assert(
    fc.asyncProperty(scenario, (drawn) => onStore(drawn.store, (store) => play(drawn, store, met))),
    options,
  );
  const wanted = ["approval in a sub-agent", "result in a sub-agent", "result", "replayed message", "replayed handoff"];
  if (isFull) expect([...met]).toEqual(expect.arrayContaining(wanted));
});
