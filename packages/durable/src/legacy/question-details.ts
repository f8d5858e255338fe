import { type AskedQuestion, inputOf } from "../journal/entries.js";
import { parseJournal } from "../journal/format.js";
import { JournalIndex } from "../resume/journal-index.js";
import type { Store } from "../store/store.js";

/**
 * 69bfd14 stored a question without its `path`, `toolCallId` and `tags`. This finds them in the run's journal.
 * What the journal cannot tell is left empty, as the question can be answered without it.
 */
export async function detailsFromJournal(store: Store, { id, runId }: Pick<AskedQuestion, "id" | "runId">) {
  const lines = await store
    .read(runId)
    .then((text) => parseJournal(text, store.locate(runId)).lines)
    .catch(() => []);
  const { questions, toolCalls } = new JournalIndex(lines);
  const path = [...questions.values()].flat().find(({ question }) => question.id === id)?.path ?? "";
  return { path, toolCallId: toolCalls.get(path)?.id ?? "", tags: inputOf(lines)?.tags ?? {} };
}
