import { isDeepStrictEqual } from "node:util";
import { durable, ResumeRefused, RunPaused } from "@thenajs/durable";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkOnce, newLog, repeatedEffects, runOnce, unbroken } from "./deploy.js";
import { change, changed, FIELD_NAMES, FIRST_RELEASE, firstRelease, program } from "./releases.js";
import { NO_TIMEOUT, settings } from "./settings.js";
import { drawnStore, entriesIn, IN_MEMORY, useDrawnStores } from "./stores.js";

const MOST_RESUMES = 200;
const onStore = useDrawnStores();

// Programs with no such call seldom pause, so they are not worth running.
const scenario = fc.record({
  program: program.filter(({ steps }) => /"(pay|nest)"/.test(JSON.stringify(steps))),
  first: firstRelease,
  /** What changes after each pause. */
  changes: fc.array(change, { minLength: 1, maxLength: 3 }),
  /** What the person does with each question that they see. After these, they approve. */
  answers: fc.array(fc.constantFrom("yes", "no", "later"), { maxLength: 6 }),
  store: drawnStore,
});

/** The changes that reorder or drop nested runs. No change of tools, schemas, rules or plugins may refuse a resume. */
const MAY_REFUSE = new Set(["topics", "delays"]);

const differencesBetween = (a, b) => FIELD_NAMES.filter((name) => !isDeepStrictEqual(a[name], b[name]));

/** Runs to the end, with answers and a change at each pause. A change whose resume is refused is rolled back. */
async function play({ program, first, changes, answers }, store, met) {
  const log = newLog();
  const desk = durable({ store });
  const [changesLeft, answersLeft] = [[...changes], [...answers]];
  /** The last answer about each call that was asked about. */
  const said = new Map();
  /**
   * The releases to roll back to. There can be several, because a release may pause on a new question before it meets
   * the part of the journal that it does not fit. One that has made a new call does fit.
   */
  let earlier = [];
  let journalAtPause;
  let release = first;

  for (let resumes = 0; resumes < MOST_RESUMES; resumes++) {
    const [ranBefore, chatsBefore] = [log.ran.length, log.chats];
    const checked = await checkOnce(program, release, durable({ store }));
    const mayRun = ({ name }) => name === "nest" && program.nesting === "reentrant";
    expect([checked.log.chats, checked.log.ran.filter((call) => !mayRun(call))], "check() made a call").toEqual([
      0,
      [],
    ]);
    if (resumes) expect(await entriesIn(store), "check() changed the journal").toEqual(journalAtPause);

    const { result, error } = await runOnce(program, release, { log, journal: durable({ store }) });
    if (checked.skipped) met.add("skipped");
    else
      expect(checked.refused.length > 0, `check() and the resume disagree: ${error}`).toBe(
        error instanceof ResumeRefused,
      );
    const forbidden = log.ran.slice(ranBefore).filter(({ id }) => (said.get(id) ?? "yes") !== "yes");
    expect(forbidden, "a refused or unanswered call ran").toEqual([]);
    expect(log.crossed, "a call got another's result").toEqual([]);
    if (result) return { result, release, log, said };

    if (!(error instanceof RunPaused)) {
      expect(error.message, error.stack).toContain("cannot be resumed");
      const causes = earlier.flatMap((one) => differencesBetween(one, release)).filter((name) => MAY_REFUSE.has(name));
      expect(causes, `a resume was refused though no step had changed: ${error.message}`).not.toEqual([]);
      expect(await entriesIn(store), `a refused resume changed the journal: ${error.message}`).toEqual(journalAtPause);
      met.add("refused");
      release = earlier.pop();
      continue;
    }

    const questions = await desk.pending("run");
    expect(questions, "the run paused with no question").not.toEqual([]);
    // Sorted, because questions that are stored in one millisecond have no fixed order.
    for (const { id, args } of questions.sort((a, b) => a.args.id.localeCompare(b.args.id))) {
      const answer = answersLeft.shift() ?? "yes";
      said.set(args.id, answer);
      met.add(answer);
      if (answer !== "later") await desk.answer(id, answer === "yes");
    }
    journalAtPause = await entriesIn(store);
    if (log.ran.length > ranBefore || log.chats > chatsBefore) earlier = [];
    const next = changed(release, changesLeft.shift());
    const differences = differencesBetween(release, next);
    for (const name of differences) met.add(name);
    if (differences.length > 0) earlier.push(release);
    release = next;
  }
  expect.fail("the run never gets past its pauses");
}

/**
 * A resume that is blocked in a nested run is refused only after five seconds, or two minutes if a plugin holds a call.
 * Nothing in these programs takes more than a few turns of the event loop, so this shortens the wait. It counts turns,
 * which a busy machine cannot use up.
 */
function shortenGracePeriod() {
  const { setTimeout } = globalThis;
  vi.stubGlobal("setTimeout", (callback, ms, ...args) => {
    // A store's client has timers of the same length.
    const isGrace = (ms === 5000 || ms === 120_000) && /resume[\\/]/.test(new Error().stack.split("\n")[2]);
    if (!isGrace) return setTimeout(callback, ms, ...args);
    // A held call waits for a journal write too, which takes more turns when the disk is busy.
    let turnsLeft = ms === 5000 ? 20 : 1000;
    const timer = setTimeout(() => (--turnsLeft > 0 ? timer.refresh() : callback(...args)), 1);
    return timer;
  });
  onTestFinished(() => void vi.unstubAllGlobals());
}

test("whatever changes during a pause, the resume is right or is refused", NO_TIMEOUT, async () => {
  const { options, isFull } = settings(150);
  shortenGracePeriod();
  const met = new Set();
  const holds = async (drawn) => {
    const played = await onStore(drawn.store, (store) => play(drawn, store, met));
    expect(repeatedEffects(played.log), "a tool with an effect ran twice").toEqual([]);
    const { unknown, invalid } = played.log;
    const lost = [...unknown].filter((id) => !(invalid.has(id) && /nest:[\d.]+$/.test(id)));
    expect(lost, "a pause lost the outcome of a call").toEqual([]);
    // A case with no pause does not count toward DRAWS.
    fc.pre(played.said.size > 0);
    expect(played.result, "the result is not the unbroken run's").toEqual(await unbroken(drawn.program, played));
  };
  await fc.assert(fc.asyncProperty(scenario, holds), options);
  if (isFull) expect([...FIELD_NAMES, "yes", "no", "later", "refused"].filter((one) => !met.has(one))).toEqual([]);
});

test.each(["yes", "no"])("a new rule may ask about a tool that has paused inside, and be told %s", async (answer) => {
  const program = { steps: [{ kind: "agent", script: [["nest"]] }], nestedScript: [["pay"]] };
  const drawn = { program, first: FIRST_RELEASE, changes: [[{ ask: ["nest"] }]], answers: ["yes", answer] };
  const played = await onStore(IN_MEMORY, (store) => play(drawn, store, new Set()));
  expect([...played.said.values()]).toEqual(["yes", answer]);
  expect(played.result).toEqual(await unbroken(program, played));
});

/** Plays parallel agents whose `nest` calls each pause inside. Gives the situations that it met. */
async function playNests(scripts, changes) {
  shortenGracePeriod();
  const program = { steps: [{ kind: "parallel", scripts }], nestedScript: [["pay"]] };
  const met = new Set();
  const played = await onStore(IN_MEMORY, (store) =>
    play({ program, first: FIRST_RELEASE, changes, answers: [] }, store, met),
  );
  expect(played.result).toEqual(await unbroken(program, played));
  return met;
}

test("a resume with fewer slots than paused tools goes on", async () => {
  const scripts = [[["nest"]], [["nest", "nest"]]];
  expect(await playNests(scripts, [[{ plugins: ["rateLimit"] }]])).not.toContain("refused");
});

test("a new question during the replay pauses the branches that wait for the replay", async () => {
  const scripts = [[["nest"]], [["read"], ["nest"]]];
  expect(await playNests(scripts, [[{ ask: ["nest"] }]])).not.toContain("refused");
});
