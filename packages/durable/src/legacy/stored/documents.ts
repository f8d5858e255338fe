// Questions, answers and the claims of queues were documents beside the journal, which any process wrote without a lock.
import { type Answer, isAnswer } from "../../journal/answers.js";
import { isQuestionId, type Question } from "../../journal/questions.js";
import { type DocumentKind, type OldStore, STUB, Unreadable } from "./old-store.js";

export interface Documents {
  /** The questions that were open, by id. Those of 69bfd14 have only an id, a name, arguments and a reason. */
  questions: Map<string, Partial<Question>>;
  answers: Map<string, Answer>;
  queue: string | undefined;
}

/** 6b0c833 kept the questions of kind "result" among the answers, under this prefix. */
const ASKED = "asked-";

const placesOf = (id: string): [DocumentKind, string][] => [
  ["questions", id],
  ["answers", ASKED + id],
];

function parse(text: string | undefined) {
  try {
    return text === undefined ? undefined : Object(JSON.parse(text.trim()));
  } catch {
    return {};
  }
}

/** A damaged question comes back empty, and the journal then supplies its fields. */
async function readQuestion(old: OldStore, id: string): Promise<Partial<Question> | undefined> {
  for (const place of placesOf(id)) {
    const stored = parse(await old.readDocument(...place));
    if (stored) return stored.question?.id === id ? { askedAt: stored.at, ...stored.question } : {};
  }
}

/** Reads a run's documents. From then on, an old process can answer none of its questions. */
export async function closeDocuments(old: OldStore, runId: string, ids: string[]): Promise<Documents> {
  const { queue } = parse(await old.readDocument("queues", runId)) ?? {};
  const documents: Documents = {
    questions: new Map(),
    answers: new Map(),
    queue: typeof queue === "string" ? queue : undefined,
  };
  for (const id of ids) {
    const question = await readQuestion(old, id);
    if (question) documents.questions.set(id, question);
    // The first answer wins. So either an old process's answer is read below, or that process is told that it failed.
    if (question) await old.blockAnswer(id);
    const text = await old.readDocument("answers", id);
    if (text === undefined || isStub(text)) continue;
    const { decision } = parse(text);
    if (!isAnswerOf(decision)) {
      throw new Unreadable(`The answer to question "${id}" is damaged in the store. Delete it, and resume the run.`);
    }
    documents.answers.set(id, decision);
  }
  return documents;
}

const isStub = (text: string | undefined) => text?.trim() === STUB.trim();

function isAnswerOf(decision: unknown): decision is Answer {
  const { output, error } = Object(decision);
  return output !== undefined || typeof error === "string" || isAnswer.test(decision);
}

/** With `keepStubs`, an old process that has already read a question still cannot answer it. */
export async function removeDocuments(old: OldStore, runId: string, ids: string[], { keepStubs = false } = {}) {
  const documents: [DocumentKind, string][] = [...ids.flatMap(placesOf), ["queues", runId]];
  for (const id of ids) {
    if (!(keepStubs && isStub(await old.readDocument("answers", id)))) documents.push(["answers", id]);
  }
  await old.removeDocuments(documents);
}

/** Reads every open question, to find those of a run whose journal cannot tell. */
export async function searchQuestions(old: OldStore, runId: string): Promise<string[]> {
  const results = (await old.documentIds("answers")).flatMap((id) =>
    id.startsWith(ASKED) ? id.slice(ASKED.length) : [],
  );
  const found: string[] = [];
  for (const id of [...(await old.documentIds("questions")), ...results].filter(isQuestionId)) {
    if ((await readQuestion(old, id))?.runId === runId) found.push(id);
  }
  return found;
}
