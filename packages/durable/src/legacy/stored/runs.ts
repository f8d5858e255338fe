// A run is imported under its old lock, in steps that can each be taken again after a crash:
//
// 1. The stub is put in front of the journal's text. Old processes refuse it from here on, so it can no longer change.
// 2. The log is written, unless it is there already.
// 3. The documents are removed, and then the text behind the stub.
//
// The log must not come first. After a crash, an old process and a new one could then each go on with their own copy.
import { randomUUID } from "node:crypto";
import { DamagedLog, type Store } from "@thenajs/store";
import { headOf, keyOf, listingsOf, NO_HEAD, type RunHead } from "../../runs/head.js";
import { convert, standingOf } from "./convert.js";
import { closeDocuments, removeDocuments, searchQuestions } from "./documents.js";
import { type OldLine, parseJournal, questionIdsIn } from "./journal-format.js";
import { whileHeld, withOldLock } from "./lock.js";
import { type OldLock, type OldStore, STUB, Unreadable } from "./old-store.js";

export class OldRuns {
  constructor(
    private readonly old: OldStore,
    private readonly store: Store,
    private readonly warn: (message: string) => void,
  ) {}

  /** True if the run has an old journal, or if an old process may be about to write one. */
  async has(runId: string): Promise<boolean> {
    const { bytes, isLocked } = await this.old.peek(runId);
    return bytes === undefined ? isLocked : bytes !== STUB.length;
  }

  /** A run that cannot be read gets a head that says why. */
  import(runId: string): Promise<void> {
    return withOldLock(this.old, runId, async (lock) => {
      const log = await this.#readLog(runId, Infinity);
      // The head of a run that could not be read has no lines, and neither has a run that is only leased.
      const isImported = log !== undefined && log.length > 0;
      try {
        await this.#move(runId, lock, isImported, log?.version);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        if (isImported) return this.warn(error.message);
        const head: RunHead = { ...NO_HEAD, status: "unreadable", error: { name: "Error", message: error.message } };
        if (log?.head !== JSON.stringify(head)) await this.#writeLog(runId, log?.version, head);
      }
    });
  }

  /** Resolves to whether there was anything to erase. */
  async forget(runId: string): Promise<boolean> {
    const { old } = this;
    const { bytes, isLocked } = await old.peek(runId);
    if (bytes === undefined && !isLocked) return false;
    await withOldLock(old, runId, async (lock) => {
      // The log names the questions of a stub. A damaged journal may have lost the lines that named some.
      const log = await this.#readLog(runId, 0);
      const text = await old.readJournal(runId).catch((error) => {
        if (error instanceof Unreadable) return "?";
        throw error;
      });
      const searched = isDamaged(behindStub(text) ?? text) ? await searchQuestions(old, runId) : [];
      await removeDocuments(old, runId, [...[text, ...(log?.lines ?? [])].flatMap(questionIdsIn), ...searched]);
      await whileHeld(runId, lock.removeJournal());
    });
    return true;
  }

  async #move(runId: string, lock: OldLock, isImported: boolean, expect: string | undefined): Promise<void> {
    const { old } = this;
    const place = old.locate(runId);
    const stored = await old.readJournal(runId);
    const frozen = behindStub(stored);
    const text = frozen ?? stored;
    const oldLines = parseJournal(text, place);
    if (!oldLines.length)
      return whileHeld(runId, frozen === undefined ? lock.removeJournal() : lock.replaceJournal(STUB));
    if (!isJournalOf(runId, oldLines, place)) return;
    if (isImported && frozen === undefined) {
      return this.warn(
        `The journal in ${place} was not imported, since the store has another run "${runId}". Stop the processes of earlier releases, and remove that journal.`,
      );
    }

    const ids = questionIdsIn(text);
    if (frozen === undefined) await whileHeld(runId, lock.replaceJournal(STUB + text));
    if (!isImported) {
      const lines = convert(runId, oldLines, await closeDocuments(old, runId, ids));
      const standing = standingOf(lines);
      const head = headOf(standing, {}, lines.at(-1)?.at);
      const texts = lines.map((line) => JSON.stringify(line));
      // After a stall, another importer may have finished, and the run may since have been forgotten.
      await whileHeld(runId, lock.renew());
      await whileHeld(runId, this.#writeLog(runId, expect, head, texts, standing.locators));
    }
    await removeDocuments(old, runId, ids, { keepStubs: true });
    await whileHeld(runId, lock.replaceJournal(STUB));
  }

  #writeLog(runId: string, expect: string | undefined, head: RunHead, append: string[] = [], locators?: string[]) {
    const listings = listingsOf(runId, head, locators);
    return this.store.write(keyOf(runId), {
      expect,
      version: randomUUID(),
      append,
      head: JSON.stringify(head),
      listings,
    });
  }

  /** A damaged log counts as imported, so that nothing is written over it. */
  #readLog(runId: string, from: number) {
    return this.store.read(keyOf(runId), from).catch((error) => {
      if (error instanceof DamagedLog) return { version: "", head: "", length: 1, lines: [] };
      throw error;
    });
  }
}

/** The text that follows the stub, or `undefined` if the journal does not start with one. */
function behindStub(journal: string): string | undefined {
  const text = journal.trimStart();
  return text.startsWith(STUB.trim()) ? text.slice(STUB.trim().length).replace(/^\r?\n/, "") : undefined;
}

/** False if a disk that ignores case has given the journal of another run. */
function isJournalOf(runId: string, [first]: OldLine[], place: string): boolean {
  const own = first?.entries.find((entry) => entry.type === "input")?.input.runId;
  if (own?.toLowerCase() === runId.toLowerCase()) return own === runId;
  throw new Unreadable(`The journal in ${place} belongs to run "${own}". Give it that name, or forget() "${runId}".`);
}

function isDamaged(text: string): boolean {
  try {
    parseJournal(text, "");
    return false;
  } catch {
    return true;
  }
}
