import { checkOptions, is, messageOf } from "@thenajs/core";
import { type Answer, isAnswer, kindOf } from "./answers.js";
import { VERSION } from "./journal/format.js";
import type { Tags } from "./journal/tags.js";
import { toJson } from "./journal/values.js";
import { detailsFromJournal } from "./legacy/question-details.js";
import { questionDocuments } from "./legacy/question-documents.js";
import { readDocument } from "./store/documents.js";
import type { Documents, Store } from "./store/store.js";

/** A tool call that waits for an approval, or for its result. */
export interface Question {
  id: string;
  runId: string;
  /** An "approval" takes a `Decision`. A "result" comes from `journal.tool()`, and takes `{ output }` or `{ error }`. */
  kind: "approval" | "result";
  /** The tool's name. */
  name: string;
  args: Record<string, unknown>;
  reason?: string;
  /** The same as on the call's parts. */
  path: string;
  /** The same as on the call's parts. Empty if the approver was called outside the tool middleware. */
  toolCallId: string;
  /** The run's tags. */
  tags: Tags;
  /** Epoch milliseconds. */
  askedAt: number;
}

const ID = is.rule(
  "the id of a question from pending()",
  (id) => typeof id === "string" && /^(result-)?[\da-f]{32}$/.test(id),
);
const QUESTION = is.thatHas("a question", { id: is.required(ID), runId: is.required(is.string) });
const STORED_QUESTION = is.thatHas("a stored question", { question: is.required(QUESTION) });
const STORED_ANSWER = is.thatHas("a stored answer", { decision: is.required(isAnswer) });

const WANTS = {
  approval: "an approval. Answer it with true, false or { approved, reason }",
  result: "the tool's result. Answer it with { output } or { error }",
};

/**
 * Stores questions and answers apart from the journals, so that answering needs no lock and listing reads no journal.
 */
export class Questions {
  readonly #store: Store;
  readonly #documents: Documents;

  constructor(store: Store) {
    this.#store = store;
    this.#documents = questionDocuments(store);
  }

  /** Stores a question. Returns it after a round trip through JSON, so that it equals what `open()` returns. */
  async ask(question: Question): Promise<Question> {
    const text = toJson({ version: VERSION, at: question.askedAt, question });
    await this.#documents.add(question.id, text).catch((cause) => {
      const cure = `Once the store can be written, run "${question.runId}" again.`;
      throw new Error(`Could not store the question about "${question.name}": ${messageOf(cause)}. ${cure}`, { cause });
    });
    return JSON.parse(text).question;
  }

  /**
   * The unanswered questions, oldest first. One that cannot be read is left out with a warning, so that it does not
   * hide the rest. Pass `ids` to look at only those, and to get the error instead.
   */
  async open(ids?: string[]): Promise<Question[]> {
    const found: Question[] = [];
    for (const id of ids ?? (await this.#documents.ids()).filter(ID.test)) {
      try {
        const asked = await this.#asked(id);
        if (asked && (await this.decision(id)) === undefined) found.push(asked);
      } catch (error) {
        if (ids) throw error;
        // This throws if the whole store is down, and not just the one question.
        await this.#documents.ids();
        process.emitWarning(`pending() left out question "${id}": ${messageOf(error)}`, "ThenaWarning");
      }
    }
    return found.sort((a, b) => a.askedAt - b.askedAt);
  }

  async decision(id: string): Promise<Answer | undefined> {
    const what = `The answer to question "${id}"`;
    return (await readDocument<{ decision: Answer }>(this.#store.answers, id, what, STORED_ANSWER))?.decision;
  }

  async answer(id: string, decision: Answer): Promise<Question> {
    checkOptions("answer()", { id, decision }, { id: is.required(ID), decision: is.required(isAnswer) });
    const asked = await this.#asked(id);
    if (asked && asked.kind !== kindOf(decision)) {
      throw new TypeError(`Question "${id}" about "${asked.name}" waits for ${WANTS[asked.kind]}.`);
    }
    if (!asked || !(await this.#settle(id, decision))) {
      throw new Error(`Question "${id}" is not open: it has its answer, or its run is over. pending() lists the rest.`);
    }
    return asked;
  }

  /** Answers with a no those of the questions that have no answer yet. */
  async refuse(ids: string[], reason: string): Promise<void> {
    for (const id of ids) await this.#settle(id, { approved: false, reason });
  }

  async withdraw(ids: Iterable<string>): Promise<void> {
    for (const id of ids) await this.#documents.delete(id);
  }

  async forget(ids: string[]): Promise<void> {
    await this.withdraw(ids);
    for (const id of ids) await this.#store.answers.delete(id);
  }

  async #asked(id: string): Promise<Question | undefined> {
    type Stored = { at: number; question: Question };
    const stored = await readDocument<Stored>(this.#documents, id, `Question "${id}"`, STORED_QUESTION);
    if (!stored || stored.question.kind) return stored?.question;
    const { question, at } = stored;
    return { ...question, kind: "approval", ...(await detailsFromJournal(this.#store, question)), askedAt: at };
  }

  /** Resolves to false if the question already has an answer. */
  async #settle(id: string, decision: Answer): Promise<boolean> {
    const text = toJson({ version: VERSION, at: Date.now(), decision });
    const isFirst = await this.#store.answers.add(id, text);
    // The answer stands even if this fails, and `open()` leaves out a question that has one.
    await this.#documents.delete(id).catch(() => {});
    return isFirst;
  }
}
