// Where a run stands is a pure function of its entries. So every process that has read the same lines agrees on which
// questions are open, which answer came first, and whether the run can go on.
import { isInside } from "@thenajs/core/plugin";
import type { Answer } from "./answers.js";
import type { Ending, Entry, RunInput, Status } from "./entries.js";
import { isOverdue, locatorOf, type StoredQuestion } from "./questions.js";
import type { SavedError } from "./values.js";

export interface Closed {
  how: "answered" | "expired" | "withdrawn";
  /** What the call gets. A question that closed without one is asked again if a resume comes to it. */
  answer?: Answer | undefined;
}

export interface Standing {
  /** Undefined until the run has an input. */
  status?: Status | undefined;
  /** Why the run has failed, or is stuck. */
  error?: SavedError | undefined;
  /** The input of the first run, with the budget and the tags that were given last. */
  input?: RunInput;
  /** When the journal was created, in epoch milliseconds. */
  began?: number;
  /** How the run was enqueued last. */
  queued?: Entry & { type: "queued" };
  /** The only queue that may take the run. */
  reservedFor?: string;
  /** The reason of an abort that has not ended the run yet. */
  aborted?: string | undefined;
  open: StoredQuestion[];
  closed: ReadonlyMap<string, Closed>;
  /** The locators of all the question ids. */
  locators: string[];
  /** True if a paused run has got an answer that it has not seen. */
  canGoOn?: boolean;
  /** The signals that came before their calls, the oldest first. */
  signals: (Entry & { type: "signal" })[];
  /** The ids of all the signals that had one. */
  signalIds: string[];
  /** Every message of `journal.send()`. */
  messages: (Entry & { type: "message" })[];
}

export const NOT_BEGUN: Standing = {
  open: [],
  closed: new Map(),
  locators: [],
  signals: [],
  signalIds: [],
  messages: [],
};

const EXPIRED: Closed = {
  how: "expired",
  answer: { approved: false, expired: true, reason: "Nobody answered in time." },
};
const ABORTED: Closed = {
  how: "withdrawn",
  answer: { approved: false, reason: "The run was aborted before anyone answered." },
};
const WITHDRAWN: Closed = { how: "withdrawn" };

export const hasEnded = (status: string | undefined) => status === "done" || status === "failed";

/** The entries that close the questions whose deadline has passed. */
export const expiriesIn = ({ open }: Standing, now: number): Entry[] =>
  open.filter((question) => isOverdue(question, now)).map(({ id }) => ({ type: "expired", id }));

/** A standing with a `closed` of its own. All the entries of one `after` share that map, which saves a copy for each. */
type Changing = Standing & { closed: Map<string, Closed> };

/** Returns the standing after more entries. It changes nothing, as the write of those entries may still be refused. */
export const after = (run: Standing, entries: Entry[]): Standing =>
  entries.length ? entries.reduce(afterEntry, { ...run, closed: new Map(run.closed) }) : run;

function afterEntry(run: Changing, entry: Entry): Changing {
  switch (entry.type) {
    case "input":
      return { ...run, status: "unfinished", input: entry.input, began: entry.began };
    case "budget":
      return { ...run, input: { ...(run.input as RunInput), budget: entry.budget } };
    case "tags": {
      const open = run.open.map((question) => ({ ...question, tags: entry.tags }));
      return { ...run, open, input: { ...(run.input as RunInput), tags: entry.tags } };
    }
    case "reserved":
      return { ...run, reservedFor: entry.queue };
    case "queued":
      return {
        ...run,
        // A run that waits for an answer has nothing to do until that comes.
        status: run.status === "paused" && entry.at === undefined && run.open.length ? "paused" : "queued",
        error: undefined,
        queued: entry,
        reservedFor: entry.queue,
      };
    case "question":
      return ask(underWay(run), entry.question);
    case "answer":
      return close(run, ({ id }) => id === entry.id, { how: "answered", answer: entry.answer });
    case "expired":
      return close(run, ({ id }) => id === entry.id, EXPIRED);
    case "signal": {
      const signalIds = run.signalIds.concat(entry.id ?? []);
      return deliverSignal({ ...run, signals: [...run.signals, entry], signalIds }, entry.key);
    }
    case "message":
      return { ...run, messages: [...run.messages, entry] };
    case "abort":
      return close({ ...run, aborted: entry.reason }, () => true, ABORTED);
    case "result":
    case "failure":
      // A call can end while it waits, as when a layer times it out.
      return close(underWay(run), ({ path }) => path === entry.path || isInside(path, entry.path), WITHDRAWN);
    case "end":
      return end(run, entry);
    default:
      return underWay(run);
  }
}

const underWay = (run: Changing): Changing =>
  run.status === "unfinished" ? run : { ...run, status: "unfinished", error: undefined };

function ask(run: Changing, question: StoredQuestion): Changing {
  const { id, key } = question;
  if (run.closed.get(id)?.answer !== undefined || run.open.some((other) => other.id === id)) return run;
  // A question that was withdrawn is open again.
  run.closed.delete(id);
  const locators = [...new Set(run.locators).add(locatorOf(id))];
  const asked = { ...run, open: [...run.open, question], locators };
  if (run.aborted !== undefined) return close(asked, () => true, ABORTED);
  return key === undefined ? asked : deliverSignal(asked, key);
}

/** Each signal answers one call: the oldest signal with this key answers the oldest question with it. */
function deliverSignal(run: Changing, key: string): Changing {
  const signal = run.signals.find((kept) => kept.key === key);
  const question = run.open.find((open) => open.key === key);
  if (!signal || !question) return run;
  const rest = { ...run, signals: run.signals.filter((kept) => kept !== signal) };
  return close(rest, (open) => open === question, { how: "answered", answer: { output: signal.output } });
}

function close(run: Changing, isChosen: (question: StoredQuestion) => boolean, how: Closed): Changing {
  if (!run.open.some(isChosen)) return run;
  for (const question of run.open) if (isChosen(question)) run.closed.set(question.id, how);
  return { ...run, open: run.open.filter((question) => !isChosen(question)), canGoOn: true };
}

function end(run: Changing, { status, error, waitsFor = [] }: Ending): Changing {
  if (run.aborted !== undefined && status !== "done") {
    return { ...run, status: "failed", error: { name: "AbortError", message: run.aborted }, aborted: undefined };
  }
  const ended = { ...run, status, error, aborted: undefined };
  if (hasEnded(status)) return close(ended, () => true, WITHDRAWN);
  // An answer may have come between the run's question and its pause.
  const open = new Set(run.open.map(({ id }) => id));
  return { ...ended, canGoOn: waitsFor.some((id) => !open.has(id)) };
}
