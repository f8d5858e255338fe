// What the next model and the page are told of a turn that did not finish. The journal is the only source for what
// became of a call: a run's own `state` may come from a replay that was cut short.
import type { Message, RunState } from "@thenajs/core";
import { isInside } from "@thenajs/core/plugin";
import type { CallOutcome, InspectedCall } from "@thenajs/durable";
import { type Item, textOf } from "../threads/items.js";
import { applyChange, attachmentsOf, type Effect, type KnownCall, promptOf, type Turn } from "../threads/thread.js";

/** What a run had come to, with the tool calls that its history holds. */
export interface Progress {
  state: RunState;
  calls: KnownCall[];
}

export interface Unfinished {
  turn: Turn;
  before: RunState;
  /** What this attempt's run has come to, if it has started. */
  reached?: Progress | undefined;
  /** Absent if the journal is lost. */
  calls?: InspectedCall[];
  notes?: RunState["notes"];
  /** The user wrote a new message instead of answering. */
  isSuperseded?: boolean;
}

const UNKNOWN = "was started, and its outcome is unknown. Check before you repeat it";
const OUTCOMES: Record<CallOutcome, string> = {
  done: "was made",
  failed: "was made, and gave an error",
  denied: "was not made: it was refused",
  expired: "was not made: nobody answered in time",
  not_run: "was not made: the turn ended first",
  waiting: "was not made: the turn ended first",
  running: UNKNOWN,
  unknown: UNKNOWN,
};
const SUPERSEDED = "was not made: the user wrote a new message instead of answering";
const LOST =
  "The record of an earlier turn is lost. Any tool call of it may have been made. Check before you repeat one.";

const note = (...lines: string[]): Message => ({ role: "user", content: `[Note from the system] ${lines.join("\n")}` });

const describe = (name: string, args: unknown, outcome: string) => `- ${name} with ${JSON.stringify(args)} ${outcome}.`;

export const mayHaveActed = ({ outcome, readOnly }: InspectedCall) =>
  !readOnly && (OUTCOMES[outcome] === UNKNOWN || outcome === "done" || outcome === "failed");

/** A path comes again when a tool is retried. The history and the page have only the last call at it. */
export const latestByPath = (calls: InspectedCall[]) => new Map(calls.map((call) => [call.path, call]));

/** The state that the run of `turn` begins with. Its attachments are still ids. */
export function stateBefore(turns: Turn[], turn: Turn): RunState {
  let state: RunState = { history: [], memory: [], notes: {} };
  for (const { id, replaces, change } of turns) {
    if (replaces?.effects.length) state.history.push(noteOfCut(replaces.effects));
    if (replaces?.isLost) state.history.push(note(LOST));
    if (id === turn.id) break;
    state = applyChange(state, change);
  }
  return state;
}

const noteOfCut = (effects: Effect[]) =>
  note(
    "The user has edited or regenerated a part of this conversation. That did not undo its tool calls:",
    ...effects.map(({ name, args, outcome }) => describe(name, args, OUTCOMES[outcome])),
  );

/** A sub-agent that has failed, or that a deploy has removed, never reported what it had done by then. */
export function stateOfFinished(state: RunState, calls: InspectedCall[]): RunState {
  const broken = calls.filter(({ outcome }) => outcome !== "done");
  const told = calls
    .filter((call) => call.isNested && mayHaveActed(call))
    .filter(({ path }) => broken.some((outer) => outer.path !== path && isInside(path, outer.path)))
    .map(({ name, written, outcome }) => describe(name, written, OUTCOMES[outcome]));
  if (!told.length) return state;
  const heading = "A sub-agent or script of the last turn did not finish. This is what became of its tool calls:";
  return { ...state, history: [...state.history, note(heading, ...told)] };
}

const progressAtPause = ({ history, ...rest }: RunState, turn: Turn): Progress => ({
  state: applyChange({ history: [...history], ...structuredClone(rest) }, turn.change),
  calls: turn.calls ?? [],
});

export function stateOfUnfinished({ turn, before, reached, calls, notes, isSuperseded }: Unfinished): RunState {
  const resultsIn = (progress: Progress) => progress.calls.filter(({ hasResult }) => hasResult).length;
  const isFurther = (one: Progress, other: Progress) =>
    (resultsIn(one) - resultsIn(other) || one.state.history.length - other.state.history.length) > 0;
  let best: Progress = { state: before, calls: [] };
  for (const other of [progressAtPause(before, turn), reached]) if (other && isFurther(other, best)) best = other;
  const added = best.state.history.slice(before.history.length);
  const isFailed = turn.status === "failed";
  const shown = turn.items.flatMap(shownMessage);
  const hasReply = Boolean(calls?.length) || added.some(({ role }) => role === "assistant");
  // An edit begins with the effects of what it replaces, which its own run has not shown.
  const hasShown = turn.items.some(({ type }) => type !== "effects");
  // The message may be the cause of the failure, or a plugin may have refused it.
  if (!hasReply && (isFailed ? calls !== undefined || !hasShown : !added.length && !shown.length))
    return calls ? before : { ...before, history: [...before.history, note(LOST)] };

  const identify = ({ role, content, id }: Message) => `${role} ${id} ${content}`;
  const known = new Set(added.map(identify));
  const attachments = attachmentsOf(turn.message);
  const prompt: Message = { role: "user", content: promptOf(turn.message), ...(attachments.length && { attachments }) };
  // The next model must know all that the user has seen, such as half a reply.
  const missing = [...(added.length ? [] : [prompt]), ...shown.filter((message) => !known.has(identify(message)))];

  const inHistory = new Map(best.calls.map((call) => [call.path, call]));
  const idsInHistory = new Set(added.map(({ toolCallId }) => toolCallId));
  const corrected = new Map<string | undefined, Pick<Message, "content" | "isError">>();
  const told: string[] = [];
  const latest = latestByPath(calls ?? []);
  for (const call of calls ?? []) {
    const { id, hasResult } = (latest.get(call.path) === call && inHistory.get(call.path)) || {};
    const isInHistory = id !== undefined && idsInHistory.has(id);
    const outcome = isSuperseded && call.outcome === "not_run" ? SUPERSEDED : OUTCOMES[call.outcome];
    // An `afterTool` hook may remove text from a result, and the journal has the result from before that hook.
    const result = call.isOutputFinal && !call.isNested ? call.output?.content : undefined;
    if (isInHistory && !hasResult) {
      const content = result ?? `This call ${outcome}.`;
      corrected.set(id, { content, ...(call.outcome !== "done" && { isError: true }) });
    }
    if (isInHistory) continue;
    const line = describe(call.name, call.written, outcome);
    told.push(result === undefined ? line : `${line} Its result: ${JSON.stringify(result)}`);
  }
  if (!calls) {
    for (const { id, hasResult } of best.calls)
      if (!hasResult) corrected.set(id, { content: `This call ${UNKNOWN}.`, isError: true });
  }

  const history = best.state.history.map((message, index) => {
    const correction = index >= before.history.length && corrected.get(message.toolCallId);
    if (!correction) return message;
    const { isError: _, ...rest } = message;
    return { ...rest, ...correction };
  });
  history.push(...missing);
  if (told.length) history.push(note("The last turn did not finish. This is what became of its tool calls:", ...told));
  if (!calls) history.push(note(LOST));
  return { history, memory: best.state.memory, notes: notes ?? best.state.notes };
}

function shownMessage(item: Item): Message[] {
  if (item.type === "message") return [{ role: "user", content: item.text, sent: true, id: item.id }];
  return item.type === "text" && textOf(item).trim() ? [{ role: "assistant", content: textOf(item) }] : [];
}
