// What a worker does with a turn's run, under its lease. There is no transaction across logs, so each step can be
// repeated, and the run goes last: while it is there, some worker will come back and finish the rest.
import type { HeldRun, NextRun } from "@thenajs/durable";
import { isOpen } from "../threads/thread.js";
import type { ThreadLog } from "../threads/thread-log.js";
import { Attempt } from "./attempt.js";
import { cleanUp, discardRemovedTurns, YOUR_TURN } from "./closing.js";
import { callerOf, inBackground, type Service, type StoredTurn, threadAt } from "./service.js";
import { makeWay } from "./stopping.js";

/** `begun` is the thread, if this process has just added the turn to it. */
export async function driveTurn(service: Service, held: HeldRun, next: NextRun, begun?: ThreadLog): Promise<undefined> {
  const { runId } = held;
  const { owner, threadId } = held.stored as StoredTurn;
  const thread = begun ?? threadAt(service, { owner, id: threadId });
  if (!begun) {
    await service.answering.get(runId);
    await thread.read();
  }
  // The turn may stay open for days, and each poll of the thread would read the ids of all that it has cut.
  if (thread.turn(runId) && thread.head?.removedTurns) void inBackground(service, discardRemovedTurns(service, thread));
  const isBehind = () => thread.turn(runId)?.status === "waiting" && thread.turns.find(isOpen)?.id !== runId;
  if (isBehind() && !held.signal.aborted) {
    if (!begun) await makeWay(service, thread, callerOf(held));
    // A turn that is stopped meanwhile goes on below, where its end is stored.
    const unlessStopped = (error: Error) =>
      error.name === "AbortError" && held.signal.aborted ? undefined : Promise.reject(error);
    if (isBehind())
      await held
        .waitFor(YOUR_TURN)
        .catch(unlessStopped)
        .then(() => thread.read());
  }

  const turn = thread.turn(runId);
  if (turn && isOpen(turn))
    return void (await new Attempt(service, thread, turn, held, begun !== undefined).drive(next));
  await cleanUp(service, thread, runId);
  return held.forget();
}
