// What a request can do to a thread, in either protocol.
import { randomUUID } from "node:crypto";
import { Refusal } from "../http/refusal.js";
import type { PostedMessage } from "../http/user-message.js";
import { giveCaller, readThread } from "../legacy/threads.js";
import { masked } from "../masking.js";
import { contentHashOf, Files, fileId } from "../threads/files.js";
import { isOpen, newTurn, type Turn, turnWith, type UserMessage } from "../threads/thread.js";
import type { Edit, ThreadHead } from "../threads/thread-log.js";
import { closeLost, YOUR_TURN } from "./closing.js";
import { driveTurn } from "./drive.js";
import { follow } from "./follow.js";
import { queuedRunFor } from "./queued-run.js";
import { removeThread } from "./removing.js";
import { allAreOpen, inBackground, isLost, type ThreadRequest } from "./service.js";
import { makeWay, stopTurns } from "./stopping.js";

const MAX_WAITING = 100;
/** A turn holds the whole of its thread in memory, files included. */
const MAX_THREAD_CHARS = 100_000_000;

/** Reads the thread, and makes sure that its next turn goes on. */
export async function openThread(asked: ThreadRequest): Promise<void> {
  await readThread(asked, asked.thread);
  await advance(asked, asked.thread.head?.next);
}

/** A worker would do all this within a second, but a serverless host has none, and a page should not have to wait. */
export async function advance(asked: ThreadRequest, next: ThreadHead["next"]): Promise<void> {
  const { thread, options } = asked;
  if (!next || thread.head?.isRemoved) return;
  const { id, status } = next;
  try {
    if (next.needsCaller) await giveCaller(asked);
    if (status === "waiting") await options.journal.signal(id, YOUR_TURN, null);
    // A turn that sleeps has no question whose absence would show that its run is gone.
    if (status === "paused" && !next.questions?.length) await options.journal.inspect(id);
    if (status === "paused" && !(await allAreOpen(asked, next))) await markAnswered(asked, next);
  } catch (error) {
    if (!isLost(error)) throw error;
    return closeLost(asked, thread, id, "failed");
  }
  if (asked.feeds.drivenFeed(id)) return;
  const taking = async () => {
    // A run that no time will wake may be gone, which `inspect` tells.
    const isDormant = (await asked.worker().take(id)) === undefined;
    if (isDormant && !(status === "paused" && thread.turn(id)?.status !== "running")) await options.journal.inspect(id);
  };
  void inBackground(
    asked,
    taking().catch((error) => (isLost(error) ? closeLost(asked, thread, id, "failed") : Promise.reject(error))),
  );
}

async function markAnswered({ thread }: ThreadRequest, { id, pauses }: Pick<Turn, "id" | "pauses">): Promise<void> {
  if (!thread.turn(id)) await thread.read();
  await thread.commit(() => {
    const turn = thread.turn(id);
    const isStillPaused = turn?.status === "paused" && turn.pauses === pauses;
    return isStillPaused ? { set: [{ ...turn, status: "running", questions: undefined }] } : undefined;
  });
}

export const transcriptOf = (asked: ThreadRequest, turn: Turn) =>
  follow(asked, turn, () => advance(asked, asked.thread.head?.next));

/** How a message relates to the turn that already has its id, if there is one. */
export type Intent =
  /** That turn is the answer: the message was sent twice. */
  | "submit"
  /** That turn and all after it are replaced, unless the message is unchanged. */
  | "edit"
  /** They are replaced, and the stored message is used again. */
  | "regenerate"
  /** Like "submit", but only into a turn that is running. */
  | "send";

/** Adds a turn for the message and starts it, or finds the turn that has the message. */
export async function submit(asked: ThreadRequest, posted: PostedMessage, intent: Intent): Promise<Turn> {
  const { thread } = asked;
  await openThread(asked);
  if (thread.head?.isRemoved) await removeThread(asked, thread);
  const id = `chat-${randomUUID().replaceAll("-", "")}-turn`;
  const same = turnWith(thread.turns, posted.id);
  const source = same && intent === "regenerate" ? same.message : posted;
  const { message, contents, fileSize } = await withOwnFiles(asked, id, source);
  const earlier = same && [same.message, ...same.sent].find((known) => known.id === posted.id);
  const isCut = intent === "regenerate" || (intent === "edit" && earlier && !isUnchanged(earlier, message));
  if (same && !isCut) return same;
  if (same) await stopBeforeCut(asked, same);

  function decide(): Edit | undefined {
    const { turns, head } = thread;
    const open = turns.filter(isOpen);
    const cut = same ? turnsFrom(turns, same) : [];
    // Another request has brought the same message, or has replaced the same turn.
    if (thread.turn(id) || turnWith(turns, posted.id)?.id !== same?.id) return undefined;
    if (head?.isRemoved || cut.some(isOpen))
      throw new Refusal(503, "The thread is being changed elsewhere. Try again.");
    if (intent === "send" && head?.status !== "running") {
      throw new Refusal(409, "No turn is under way. Submit the message as a new turn.");
    }
    if (open.length > MAX_WAITING) {
      throw new Refusal(429, `This thread has ${MAX_WAITING} messages that wait for an earlier turn. Wait for it.`);
    }
    checkSize((head?.size ?? 0) + fileSize + JSON.stringify(message).length);
    const turn = newTurn(id, message, open.length ? "waiting" : "running");
    if (intent === "send") turn.isSent = true;
    if (same && intent === "regenerate") turn.sent = same.sent;
    const effects = cut.flatMap(({ replaces, effects = [] }) => [...(replaces?.effects ?? []), ...effects]);
    if (same) {
      // A crash may have kept a turn that is cut from cleaning up, so this turn takes that over.
      turn.replaces = { ids: cut.flatMap((other) => [...(other.replaces?.ids ?? []), other.id]), effects };
      if (cut.some((other) => other.isLost || other.replaces?.isLost)) turn.replaces.isLost = true;
      turn.absorbed = cut.flatMap((other) => other.absorbed ?? []);
    }
    const calls = effects
      .filter(({ isShown }) => isShown)
      .map(({ name, args, outcome }) => ({ name, input: masked(args), outcome }));
    if (calls.length) turn.items = [{ type: "effects", key: "effects", calls }];
    const updatedAt = Math.max(Date.now(), (head?.updatedAt ?? 0) + 1);
    return { set: [turn], cutFrom: same?.id, head: { updatedAt }, fileSize };
  }

  // This refuses most requests that cannot be served before anything is stored for them.
  decide();
  await begin(asked, id, intent === "regenerate", async () => {
    const files = new Files(thread);
    for (const { file, mediaType, data } of contents) await files.save(file, mediaType, data);
    await thread.commit(decide);
    if (thread.turn(id)?.status === "waiting") await makeWay(asked, thread, asked.caller);
  });
  const turn = thread.turn(id) ?? turnWith(thread.turns, posted.id);
  if (turn) return turn;
  throw new Refusal(409, "The message was replaced or deleted elsewhere. Load the thread again.");
}

/**
 * Creates the turn's run with its lease held, and resolves once `addTurn` has added the turn to the thread. The run comes
 * first, so that every turn has one. A run that no turn names is removed.
 */
function begin(asked: ThreadRequest, id: string, isRegenerated: boolean, addTurn: () => Promise<void>): Promise<void> {
  const { thread, request, requests } = asked;
  const run = queuedRunFor(asked, id, isRegenerated);
  return new Promise((resolve, reject) => {
    let hasSettled = false;
    requests.set(id, request);
    const started = asked.worker().start(run, async (held, next) => {
      // After a failure that is no refusal, the turn may be in the thread or not, and a worker finds out which.
      const failure = await addTurn().catch((error) => ({ error }));
      hasSettled = true;
      if (failure) reject(failure.error);
      else resolve();
      return driveTurn(asked, held, next, failure && !(failure.error instanceof Refusal) ? undefined : thread);
    });
    const failed = (error: unknown) => (hasSettled ? Promise.reject(error) : reject(error));
    void inBackground(
      asked,
      started.catch(failed).finally(() => requests.delete(id)),
    );
  });
}

function checkSize(chars: number): void {
  if (chars > MAX_THREAD_CHARS) throw new Refusal(413, "This thread has reached its limit of 100 MB. Start a new one.");
}

function turnsFrom(turns: Turn[], first: Turn): Turn[] {
  const index = turns.findIndex(({ id }) => id === first.id);
  return index < 0 ? [] : turns.slice(index);
}

/** An earlier turn goes on. Otherwise, correcting a waiting message would withdraw that turn's question from staff. */
async function stopBeforeCut(asked: ThreadRequest, first: Turn): Promise<void> {
  const open = turnsFrom(asked.thread.turns, first).filter(isOpen);
  if (open.length && !(await stopTurns(asked, asked.thread, open)))
    throw new Refusal(503, "The thread's turn could not be stopped. Try again.");
}

/** Resolves to false if a turn has not been saved yet. No new call starts all the same. */
export async function stop(asked: ThreadRequest): Promise<boolean> {
  const { thread } = asked;
  await readThread(asked, thread);
  await giveCaller(asked, { isStopping: true });
  const open = thread.turns.filter(isOpen);
  return !open.length || stopTurns(asked, thread, open);
}

/** Gives each file of a message an id of this turn. A file that the thread has already is copied, as its turn may be cut. */
async function withOwnFiles({ thread }: ThreadRequest, turnId: string, posted: PostedMessage) {
  const contents: { file: string; mediaType: string; data: string }[] = [];
  const parts: UserMessage["parts"] = [];
  let fileSize = 0;
  for (const part of posted.parts) {
    if (part.type === "text") parts.push(part);
    else {
      const { mediaType, filename } = part;
      const data = "data" in part ? part.data : (await new Files(thread).find(part.file))?.data;
      if (data === undefined)
        throw new Refusal(400, "The message names a file that this thread does not have. Attach it again.");
      // A small request can name a large file many times.
      fileSize += data.length;
      checkSize(fileSize);
      const file = fileId(turnId, data);
      contents.push({ file, mediaType, data });
      parts.push({ type: "file", mediaType, filename, file });
    }
  }
  return { message: { id: posted.id, parts }, contents, fileSize };
}

function isUnchanged(one: UserMessage, other: UserMessage): boolean {
  const contentOf = ({ parts }: UserMessage) =>
    JSON.stringify(
      parts.map((part) => (part.type === "text" ? part.text : [contentHashOf(part.file), part.mediaType])),
    );
  return contentOf(one) === contentOf(other);
}
