// What became of each tool call of a run, as a pure function of its lines.
import type { ToolOutput } from "@thenajs/core";
import { parentPaths, toolCallPath } from "@thenajs/core/plugin";
import { isYes } from "./answers.js";
import type { Entry, Identity, Line } from "./entries.js";
import { isOverdue, type StoredQuestion } from "./questions.js";
import { OUTCOME_UNKNOWN, refusalOf, resultOf } from "./results.js";
import { hasEnded, type Standing } from "./standing.js";
import { digest, reviveArgs, reviveError, reviveOutput } from "./values.js";

export type CallOutcome = "done" | "failed" | "denied" | "expired" | "waiting" | "running" | "unknown" | "not_run";

export interface InspectedCall {
  path: string;
  name: string;
  /** The arguments that were asked about, or else the validated ones, or else what the model wrote. */
  args: unknown;
  /** The arguments as the model wrote them. */
  written: unknown;
  outcome: CallOutcome;
  /** It was made in a nested run or by another tool, as by a sub-agent or a script. */
  isNested?: true;
  /** Its tool was marked `readOnly` when it started. */
  readOnly?: true;
  /** The call's result before `afterTool`, if it has one. */
  output?: ToolOutput;
  /** The agent had no `afterTool` hook, so `output` is what the model got. */
  isOutputFinal?: true;
}

interface CallRecord extends Pick<InspectedCall, "path" | "name" | "args" | "written" | "isNested" | "readOnly"> {
  /** The tool call that this one is nested in. */
  outer: CallRecord | undefined;
  /** For each attempt that started, whether it may be repeated. */
  starts: boolean[];
  /** The run has stopped since the call last started. */
  wasCutOff?: boolean;
  /** A new attempt of the outer call has made another call at this path. */
  isSuperseded?: boolean;
  question?: StoredQuestion | undefined;
  /** The call as it was when the question was asked. */
  askedAbout?: Identity;
  ending?: (Entry & { type: "result" | "failure" | "invalid" }) | undefined;
}

type Verdict = Pick<InspectedCall, "outcome" | "output">;

interface Moment {
  standing: Standing;
  now: number;
  isHeld: boolean;
}

/** In the order in which they were asked for. A path comes again for each attempt of the tool that it is nested in. */
export function callsIn(lines: Line[], moment: Moment): InspectedCall[] {
  return recordsIn(lines).map((record) => {
    const { path, name, args, written, question, isNested, readOnly, ending } = record;
    const isOutputFinal = ending?.type === "result" && ending.isFinal;
    const marks = {
      ...(isNested && { isNested }),
      ...(readOnly && { readOnly }),
      ...(isOutputFinal && { isOutputFinal }),
    };
    const verdict = endedAs(record, moment) ?? openAs(record, moment);
    return { path, name, args: question?.args ?? args, written, ...verdict, ...marks };
  });
}

function recordsIn(lines: Line[]): CallRecord[] {
  const records: CallRecord[] = [];
  const latest = new Map<string, CallRecord>();

  function add(path: string, name: string, written: unknown, isInNestedRun = false): void {
    const outer = latest.get(parentPaths(path).findLast((parent) => latest.has(parent)) ?? "");
    const record: CallRecord = { path, name, args: written, written, outer, starts: [] };
    if (outer || isInNestedRun) record.isNested = true;
    Object.assign(latest.get(path) ?? {}, { isSuperseded: true });
    latest.set(path, record);
    records.push(record);
  }

  for (const entry of lines.flatMap(({ entries }) => entries)) {
    if (entry.type === "reply") {
      for (const [index, { name, arguments: args = {} }] of (entry.turn.assistant.toolCalls ?? []).entries()) {
        add(toolCallPath(entry.path, index), name, args, Boolean(entry.prompt));
      }
    } else if (entry.type === "call") {
      add(entry.path, entry.name, entry.written);
    } else if (entry.type === "end") {
      for (const record of latest.values()) record.wasCutOff = true;
    } else if (entry.type === "question") {
      const record = latest.get(entry.question.path);
      if (record && entry.question.isFromTool) record.starts.fill(true);
      else if (record && entry.call) Object.assign(record, { question: entry.question, askedAbout: entry.call });
    } else if ("path" in entry) {
      const record = latest.get(entry.path);
      if (record) apply(record, entry);
    }
  }
  return records;
}

function apply(record: CallRecord, entry: Entry): void {
  if ("valid" in entry && entry.valid) record.args = reviveArgs(entry.valid, record.written);
  if (entry.type === "unstart") record.starts.pop();
  else if (entry.type === "result" || entry.type === "failure" || entry.type === "invalid") record.ending = entry;
  else if (entry.type === "start") {
    // Another schema has given other arguments, which no rule asked about. The question was not about this call.
    const asked = record.askedAbout?.tool;
    if (asked && entry.tool && digest(asked) !== digest(entry.tool)) record.question = undefined;
    record.starts.push(entry.repeatable === true);
    Object.assign(record, { ending: undefined, wasCutOff: false, readOnly: entry.readOnly });
  }
}

function endedAs({ ending, question, starts }: CallRecord, { standing }: Moment): Verdict | undefined {
  if (!ending) return undefined;
  if (ending.type === "failure") {
    return {
      outcome: "failed",
      output: { content: ending.error.message, isError: true, error: reviveError(ending.error) },
    };
  }
  const output = reviveOutput(ending.output);
  if (ending.type === "invalid") return { outcome: "not_run", output };
  if (ending.type === "result" && ending.givenUp) return { outcome: ending.givenUp, output };
  if (!output.isError && !output.denied) return { outcome: "done", output };
  // A tool that was timed out may still have taken effect.
  const wasTimedOut = ending.output.error?.name === "TimeoutError" && starts.includes(false);
  if (output.outcomeUnknown || wasTimedOut || output.content === OUTCOME_UNKNOWN) return { outcome: "unknown", output };
  if (question && standing.closed.get(question.id)?.how === "expired") return { outcome: "expired", output };
  return { outcome: output.denied ? "denied" : "failed", output };
}

function openAs(record: CallRecord, { standing, now, isHeld }: Moment): Verdict {
  const { question, starts, wasCutOff } = record;
  const canGoOn = !hasEnded(standing.status) && !isLeftBehind(record);
  const isRepeatable = !starts.includes(false);
  if (question && (question.kind === "result" || !starts.length)) {
    const { how, answer } = standing.closed.get(question.id) ?? {};
    const hasExpired = how === "expired" || (!how && isOverdue(question, now));
    if (hasExpired && !question.isSleep) return { outcome: "expired" };
    if (answer === undefined || how === "withdrawn") return { outcome: canGoOn ? "waiting" : "not_run" };
    if (question.kind === "result") {
      const output = resultOf(answer, question);
      return { outcome: output.isError ? "failed" : "done", output };
    }
    if (!isYes(answer)) return { outcome: "denied", output: refusalOf(answer, question) };
    return { outcome: canGoOn ? "waiting" : "not_run" };
  }
  if (!starts.length) return { outcome: "not_run" };
  if (!canGoOn) return { outcome: "unknown" };
  if (isHeld && (isRepeatable || !wasCutOff)) return { outcome: "running" };
  // A run can pause only inside a tool that may be repeated.
  return { outcome: isRepeatable && wasCutOff ? "waiting" : "unknown" };
}

/** True if no resume will come to the call again. */
function isLeftBehind({ isSuperseded, outer }: CallRecord): boolean {
  return Boolean(isSuperseded || (outer && (outer.ending || isLeftBehind(outer))));
}
