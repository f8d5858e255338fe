import { callerOf, parentPaths } from "@thenajs/core/plugin";
import type { Asked, Called, Identity, Invalid, Line, Outcome, Start } from "../journal/entries.js";

/** Where an entry about a call stands in the journal. */
export interface JournalledCall extends Identity {
  path: string;
  /** The index of the line that holds the entry. */
  line: number;
  /** Orders the entries of the whole journal, also those that share a line. */
  order: number;
}

/** What the journal says about each call, by path. */
export class JournalIndex {
  /** The last outcome of each call, unless a later `retry` or `start` entry cancelled it. */
  readonly outcomes = new Map<string, Outcome & JournalledCall>();
  /** The attempts that started at each path. */
  readonly starts = new Map<string, (Start & JournalledCall)[]>();
  /** The questions that a person was asked about each call. */
  readonly questions = new Map<string, (Pick<Asked, "question" | "memo"> & JournalledCall)[]>();
  /** The tools that started and have no outcome. The value says whether the tool is safe to run again. */
  readonly unfinished = new Map<string, boolean>();
  /** The tool calls that did not pass validation. */
  readonly invalid = new Map<string, Invalid & JournalledCall>();
  /** The calls that tools have made with `ctx.callTool()`. */
  readonly called = new Map<string, Called & JournalledCall>();
  /**
   * The calls that a resume must reach before it makes a new call, in journal order: the finished calls, the unfinished
   * tools that must not run again, the calls that a person was asked about, and the invalid calls that a tool made.
   */
  readonly replayOrder: JournalledCall[];
  /** The paths of the calls that are nested in each path, at any depth. */
  readonly #inside = new Map<string, Set<string>>();
  /** The paths of the tools that have stopped with `journal.ask()`, and have not been entered since. */
  readonly #asking = new Set<string>();
  #order = 0;

  constructor(lines: Line[]) {
    for (const [line, { entries }] of lines.entries()) {
      for (const entry of entries) {
        if (entry.type === "question") this.#addQuestion(entry, line);
        else if (entry.type === "start") this.#addStart(this.#place(entry, line));
        else if (entry.type === "unstart") this.starts.get(entry.path)?.pop();
        else if (entry.type === "retry") this.outcomes.delete(entry.path);
        else if (entry.type === "invalid") this.invalid.set(entry.path, this.#place(entry, line));
        else if (entry.type === "call") this.called.set(entry.path, this.#place(entry, line));
        else if ("path" in entry) this.outcomes.set(entry.path, this.#place(entry, line));
      }
    }
    for (const [path, attempts] of this.starts) {
      if (!attempts[0]?.tool || this.outcomes.has(path)) continue;
      this.unfinished.set(path, this.#asking.has(path) || attempts.every((attempt) => attempt.repeatable));
    }
    this.replayOrder = this.#callsToReach();
  }

  /** What the call at this path was. A model call with no outcome has left nothing that another call could get. */
  identityAt(path: string): Identity | undefined {
    const start = this.starts.get(path)?.findLast(({ tool }) => tool);
    const question = this.questions.get(path)?.at(-1);
    return this.outcomes.get(path) ?? (start && start.order > (question?.order ?? -1) ? start : question);
  }

  /** The calls that the tool at `caller` made with `ctx.callTool()` and that have a result, in the order of those results. */
  finishedCallsOf(caller: string): Called[] {
    const finished: (Called & JournalledCall)[] = [];
    // Equal calls get their paths by counting, so one without a result puts the later ones out of reach.
    const unreachable = new Set<string>();
    for (const path of this.#inside.get(caller) ?? []) {
      const [call, outcome] = [this.called.get(path), this.outcomes.get(path)];
      if (!call || callerOf(path) !== caller) continue;
      const firstEqual = path.replace(/#\d+$/, "");
      if (outcome?.type !== "result") unreachable.add(firstEqual);
      else if (!unreachable.has(firstEqual)) finished.push({ ...call, order: outcome.order });
    }
    return finished.sort((a, b) => a.order - b.order);
  }

  /** The paths of the unfinished tools that a resume will run again. */
  get repeats(): string[] {
    const recurs = (path: string) => !this.#isSkipped(this.starts.get(path)?.[0] as JournalledCall);
    return [...this.unfinished].flatMap(([path, repeatable]) => (repeatable && recurs(path) ? [path] : []));
  }

  /**
   * Drops what the journal knows of the calls nested in `outer`. A new attempt of that call starts its nested runs
   * afresh on the same paths, and would otherwise be given the outcomes of the previous attempt. Calls with no entry
   * later than the order `after` are kept.
   */
  forgetInside(outer: string, after = -1): void {
    const { outcomes, starts, questions, unfinished, invalid, called } = this;
    const inside = this.#inside.get(outer) ?? new Set();
    for (const path of inside) {
      const latest = [
        outcomes.get(path),
        starts.get(path)?.at(-1),
        questions.get(path)?.at(-1),
        invalid.get(path),
        called.get(path),
      ];
      if (!latest.some((call) => call && call.order > after)) continue;
      for (const known of [outcomes, starts, questions, unfinished, invalid, called, inside, this.#asking])
        known.delete(path);
    }
  }

  #place<Entry extends { path: string }>(entry: Entry, line: number): Entry & JournalledCall {
    for (const parent of parentPaths(entry.path)) {
      this.#inside.set(parent, (this.#inside.get(parent) ?? new Set<string>()).add(entry.path));
    }
    return { ...entry, line, order: this.#order++ };
  }

  #addStart(start: Start & JournalledCall): void {
    const first = this.starts.get(start.path)?.[0];
    // A second start of a tool is another attempt, which makes its nested calls again.
    if (first?.tool) this.forgetInside(start.path, first.order);
    // Going on after a question is the same attempt, but from here a crash leaves its outcome unknown again.
    if (this.#asking.delete(start.path)) this.starts.get(start.path)?.pop();
    append(this.starts, start);
    // A call that a budget refused can start later, under a larger budget. Drop the old refusal.
    this.outcomes.delete(start.path);
  }

  #addQuestion({ question, call, memo }: Asked, line: number): void {
    if (question.isFromTool) this.#asking.add(question.path);
    const isKnown = this.questions.get(question.path)?.some((known) => known.question.id === question.id);
    if (call && !isKnown) append(this.questions, this.#place({ ...call, path: question.path, question, memo }, line));
  }

  #callsToReach(): JournalledCall[] {
    const calls = new Map<string, JournalledCall | undefined>();
    for (const [path, [question]] of this.questions) {
      // A new rule may ask about a tool that has already started. That tool must still come before its nested calls.
      const [start] = this.starts.get(path) ?? [];
      calls.set(path, start && question && start.order < question.order ? start : question);
    }
    for (const [path, repeatable] of this.unfinished) if (!repeatable) calls.set(path, this.starts.get(path)?.[0]);
    for (const [path, invalid] of this.invalid) if (this.called.has(path)) calls.set(path, invalid);
    for (const [path, outcome] of this.outcomes) calls.set(path, outcome);

    return [...calls.values()]
      .filter((call) => call !== undefined)
      .filter((call) => !this.#isSkipped(call))
      .sort((a, b) => a.order - b.order);
  }

  /**
   * A call that is answered from the journal does not execute, so the calls nested in it will not recur and the replay
   * must not wait for them. Nested calls that finished after the outer call came from its hooks, and do recur.
   */
  #isSkipped(call: JournalledCall): boolean {
    return parentPaths(call.path).some((path) => {
      const outcome = this.outcomes.get(path);
      return outcome ? outcome.type !== "refusal" && outcome.order > call.order : this.unfinished.get(path) === false;
    });
  }
}

function append<Call extends JournalledCall>(lists: Map<string, Call[]>, call: Call): void {
  if (!lists.get(call.path)?.push(call)) lists.set(call.path, [call]);
}
