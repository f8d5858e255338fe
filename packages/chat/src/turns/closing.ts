import { setTimeout as sleep } from "node:timers/promises";
import { RunLocked } from "@thenajs/durable";
import { report } from "../options.js";
import { Files } from "../threads/files.js";
import { closeAll, OUTCOME_TEXTS } from "../threads/items.js";
import { changeBetween, isOpen } from "../threads/thread.js";
import { type ThreadLog, withRead } from "../threads/thread-log.js";
import { LiveReader, removeLiveLog } from "./live-log.js";
import { inBackground, runsWith, type Service, unlessLost } from "./service.js";
import { stateBefore, stateOfUnfinished } from "./truth.js";

const TURN_LOST = "This turn was interrupted, and its record is lost. What it did may have taken effect.";

/** A live driver may call the model until it finds its journal gone. It looks four times a second, so this is two looks. */
export const DRIVER_NOTICES_MS = 500;

/** The key of the signal that a waiting turn's run waits for. */
export const YOUR_TURN = "turn";

/** Closes a turn whose journal is gone or damaged. Running it again could repeat its effects. */
export async function closeLost(service: Service, thread: ThreadLog, id: string, status: "failed" | "stopped") {
  let wasOpen = false;
  await thread.read();
  if (thread.turn(id)?.status === "running") await sleep(DRIVER_NOTICES_MS).then(() => thread.read());
  const open = thread.turn(id);
  const shown = open && (await new LiveReader(thread).read(open));
  // Before the turn ends, as no run is left to bring a worker back after a crash.
  await removeLiveLog(thread, id);
  await thread.commit(() => {
    const found = thread.turn(id);
    wasOpen = found !== undefined && isOpen(found);
    if (!found || !wasOpen) return undefined;
    const known = [...(shown && found.pauses === open.pauses ? shown : found.items)];
    known.push(...(found.readItems ?? []).filter(({ key }) => !known.some((item) => item.key === key)));
    const items = closeAll(known, OUTCOME_TEXTS.unknown);
    const error = status === "failed" ? TURN_LOST : undefined;
    const turn = { ...found, status, error, items, questions: undefined, calls: undefined, needsCaller: undefined };
    if (found.status === "waiting") return { set: [turn] };

    const before = stateBefore(thread.turns, turn);
    const state = stateOfUnfinished({ turn: { ...found, status, items }, before });
    const effects = items.flatMap((item) =>
      item.type === "tool" && !item.isAbandoned && !item.askedBy
        ? ({ name: item.name, args: item.input, outcome: "unknown", isShown: true } as const)
        : [],
    );
    const readIds = new Set(items.flatMap((item) => (item.type === "message" ? item.id : [])));
    const read = thread.turns.filter((other) => other.isSent && other.id !== id && readIds.has(other.message.id));
    const closed = withRead({ ...turn, change: changeBetween(before, state), effects, isLost: true }, read);
    return { head: { mayHaveLiveLog: true }, ...closed };
  });
  if (!wasOpen) return;
  report(service.options, new Error(`Run "${id}" has lost its journal, so its turn was closed, and not run again.`));
  await cleanUp(service, thread, id);
  await service.options.journal.forget(id).catch((error) => error instanceof RunLocked || Promise.reject(error));
}

/**
 * Does all that follows the end of a turn. Its run is removed after this, so that a worker repeats what a crash cut short.
 * It goes by what the thread says, and so also finishes the job of an earlier turn whose run was lost.
 */
export async function cleanUp(service: Service, thread: ThreadLog, id: string, mayHaveLiveLog = true): Promise<void> {
  if (mayHaveLiveLog) await removeLiveLog(thread, id);
  // The driver of a removed turn sees only to its own, or each would go through all the others.
  await (thread.turn(id) ? discardRemovedTurns(service, thread) : new Files(thread).removeOfTurn(id));
  const next = thread.turns.find(isOpen);
  if (next?.status !== "waiting" || next.needsCaller) return;
  await service.options.journal.signal(next.id, YOUR_TURN, null).then(() => wake(service, next.id), unlessLost);
}

/** Removes the files and the runs of the turns that an edit has cut, or whose messages a running turn has read. */
export async function discardRemovedTurns(service: Service, thread: ThreadLog): Promise<void> {
  if (!thread.head?.removedTurns) return;
  const discarded = new Set(thread.head.removedTurns);
  await new Files(thread).remove(discarded);
  for (const { runId } of await runsWith(service, { owner: thread.address.owner, thread: thread.address.id })) {
    // An aborted run is due, and its driver removes it, as no turn names it.
    if (discarded.has(runId) && (await service.options.journal.abort(runId).catch(unlessLost))) wake(service, runId);
  }
  await thread.commit(() => {
    const { removedTurns = [], isRemoved } = thread.head ?? {};
    const left = removedTurns.filter((id) => !discarded.has(id));
    if (isRemoved || left.length === removedTurns.length) return undefined;
    return { head: { removedTurns: left.length ? left : undefined } };
  });
}

const wake = (service: Service, runId: string) => void inBackground(service, service.worker().take(runId));
