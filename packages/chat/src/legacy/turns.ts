// Converts a turn of 6b0c833 to today's format.
import type { Message } from "@thenajs/core";
import { type Files, fileId } from "../threads/files.js";
import { type Item, isText } from "../threads/items.js";
import { type Effect, isOpen, newTurn, type StateChange, type Turn, type UserMessage } from "../threads/thread.js";
import type { Store } from "../threads/thread-log.js";
import { Transcript } from "../turns/transcript.js";
import type { OldMessage, OldTurn } from "./old-thread.js";

export const oldLiveLogOf = (runId: string) => `live:${runId}`;

/** Resolves to the turn. If it is open, a waiting turn follows for each sent message that it has not read. */
export async function convertTurn(store: Store, files: Files, id: string, old: OldTurn): Promise<Turn[]> {
  const { status, finishReason, error, questions } = old;
  const items = status === "running" ? await withLiveLog(store, id, old) : old.items;
  const sent = old.sent as UserMessage[];
  const isRead = (message: UserMessage) => items.some((item) => item.type === "message" && item.id === message.id);
  const turn: Turn = {
    ...newTurn(id, await convertMessage(files, id, old.message), status === "queued" ? "running" : status),
    finishReason,
    error,
    questions,
    items,
    sent: sent.filter(isRead),
    change: old.delta && (await convertDelta(files, id, old.delta)),
  };
  if (!isOpen(turn)) return [{ ...turn, effects: items.flatMap(effectOf) }];

  const waiting = sent
    .filter((message) => !isRead(message))
    .map((message, index): Turn => ({ ...newTurn(`${id}-${index}`, message, "waiting"), isSent: true }));
  return [turn, ...waiting].map((open) => ({ ...open, needsCaller: true }));
}

/** That release did not note which calls change anything, so each that the page showed as made counts as an effect. */
function effectOf(item: Item): Effect[] {
  const wasMade = item.type === "tool" && item.result && "output" in item.result && !item.isHidden;
  return wasMade ? [{ name: item.name, args: item.input, outcome: "done", isShown: true }] : [];
}

/** The items of a turn whose process died, with what its live log adds to them. */
async function withLiveLog(store: Store, id: string, { items, attempts }: OldTurn): Promise<Item[]> {
  const transcript = new Transcript(items);
  let number = 0;
  for (const text of (await store.read(oldLiveLogOf(id)))?.lines ?? []) {
    try {
      const line: { attempt: number; number: number; changes: Parameters<Transcript["apply"]>[] } = JSON.parse(text);
      if (line.attempt !== attempts || line.number !== number + 1) continue;
      number++;
      for (const change of line.changes) transcript.apply(...change);
    } catch {
      // A crash may have cut a line short.
    }
  }
  return transcript.items.map((item) => (isText(item) ? { ...item, pieces: [item.pieces.join("")] } : item));
}

async function convertMessage(files: Files, turnId: string, { id, parts }: OldMessage): Promise<UserMessage> {
  const converted: UserMessage["parts"] = [];
  for (const part of parts) {
    if (part.type === "text") converted.push(part);
    else {
      const { url, ...rest } = part;
      const data = url.slice(url.indexOf(",") + 1);
      const file = fileId(turnId, data);
      await files.save(file, part.mediaType, data);
      converted.push({ ...rest, file });
    }
  }
  return { id, parts: converted };
}

async function convertDelta(
  files: Files,
  turnId: string,
  { keys }: NonNullable<OldTurn["delta"]>,
): Promise<StateChange> {
  const history = keys.find(([key]) => key === "history")?.[1] as { keep: number; add: Message[] } | undefined;
  const rest = { keys: keys.filter(([key]) => key !== "history") };
  return { kept: history?.keep, added: await files.withIds(history?.add ?? [], turnId), rest };
}
