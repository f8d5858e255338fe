// Turns an old journal and its documents into today's lines. Each line keeps its place, time, usage and notes.
import { type Asked, type Entry, entriesOf, type Line } from "../../journal/entries.js";
import type { Question } from "../../journal/questions.js";
import { after, hasEnded, NOT_BEGUN, type Standing } from "../../journal/standing.js";
import { JournalIndex } from "../../resume/journal-index.js";
import type { Documents } from "./documents.js";
import type { OldAsked, OldLine } from "./journal-format.js";
import { locateQuestion } from "./question-locator.js";

export const standingOf = (lines: Line[]): Standing =>
  after(
    NOT_BEGUN,
    lines.flatMap(({ entries }) => entries),
  );

export function convert(runId: string, oldLines: OldLine[], documents: Documents): Line[] {
  const oldEntries = oldLines.flatMap(({ entries }) => entries);
  const askedEntries = oldEntries.filter((entry) => entry.type === "asked");
  const tags = oldEntries.findLast((entry) => entry.type === "tags")?.tags ?? {};
  const questions = new Map<string, Question>();
  const toolCallIds = new Map<string, string>();
  const lines: Line[] = [];

  /** `known` is what the journal says about the question. With `holdsCall`, a resume holds that call to the answer. */
  function ask(id: string, askedAt: number, known: OldAsked | undefined, holdsCall: boolean): Entry[] {
    const stored = documents.questions.get(id);
    const answer = documents.answers.get(id);
    // Nothing says what was asked, and a resume that comes to the question asks it again.
    if (!known && !stored?.name && answer === undefined) return [];
    const { at: path = "", tool, keys, prompt } = known ?? {};
    const { name = "", args = {}, reason } = known?.question ?? {};
    const kind = id.startsWith("result-") ? "result" : "approval";
    const toolCallId = toolCallIds.get(path) ?? "";
    const isFirst = !questions.has(id);
    const question: Question = { id, runId, kind, name, args, reason, path, toolCallId, tags, askedAt, ...stored };
    questions.set(id, question);
    const asked: Asked = { type: "question", question, call: known && holdsCall ? { tool, keys, prompt } : undefined };
    // The answer follows at once, since the call's result or the run's failure would withdraw an open question.
    return isFirst && answer !== undefined ? [asked, { type: "answer", id, answer }] : [asked];
  }

  for (const { entries: old, ...fields } of oldLines) {
    const entries: Entry[] = [];
    lines.push({ ...fields, entries });
    for (const entry of old) {
      if (entry.type === "asked") entries.push(...ask(entry.question.id, fields.at, entry, true));
      else if (entry.type === "question") {
        if (questions.has(entry.id)) continue;
        // A later `asked` entry was written when 6b0c833 resumed a journal of 69bfd14. That entry holds the call.
        const later = askedEntries.find(({ question }) => question.id === entry.id);
        entries.push(...ask(entry.id, fields.at, later ?? locateQuestion(entry.id, lines), !later));
      }
      // 6b0c833 wrote a run's first tags before its input.
      else if (entry.type === "input") entries.unshift(entry);
      else entries.push(entry);

      if (entry.type !== "reply") continue;
      for (const [index, { id }] of (entry.turn.assistant.toolCalls ?? []).entries()) {
        toolCallIds.set(entry.path.replace(/chat:(\d+)$/, `tool:$1.${index}`), id);
      }
    }
  }
  if (documents.queue !== undefined) lines[0]?.entries.push({ type: "reserved", queue: documents.queue });
  if (questions.size) restoreWaiting(lines, documents);
  return lines;
}

/** An old journal says neither what a pause waits for, nor that a resume has asked a withdrawn question again. */
function restoreWaiting(lines: Line[], { questions: stored }: Documents): void {
  const { status, open, closed } = standingOf(lines);
  if (hasEnded(status)) return;
  const { outcomes, starts } = new JournalIndex(lines);
  const asked = new Map(entriesOf(lines, "question").map(({ question }) => [question.id, question]));
  const unfinished = [...asked.values()].filter(({ path }) => !outcomes.has(path));
  const askedAgain = unfinished.filter(({ id }) => stored.has(id) && closed.get(id)?.how === "withdrawn");
  // An approved call that has started has used its answer. A call that waits for its result has always started.
  const answered = unfinished.filter(
    ({ id, kind, path }) => closed.get(id)?.how === "answered" && (kind === "result" || !starts.has(path)),
  );

  const { entries } = lines.at(-1) as Line;
  const pause = entries.at(-1)?.type === "end" ? entries.pop() : undefined;
  for (const question of askedAgain) entries.push({ type: "question", question });
  if (pause?.type !== "end") return;
  entries.push({ ...pause, waitsFor: [...open, ...askedAgain, ...answered].map(({ id }) => id) });
}
