// What a request can do to a thread, in either protocol.
import { randomUUID } from "node:crypto";
import { isId } from "../http/body.js";
import { Refusal } from "../http/refusal.js";
import { type PostedMessage, userMessage } from "../http/user-message.js";
import { giveCaller, readThread } from "../legacy/threads.js";
import { masked } from "../masking.js";
import { Files } from "../threads/files.js";
import type { Item } from "../threads/items.js";
import { isOpen, newTurn, type Turn, turnWith } from "../threads/thread.js";
import type { Edit, ThreadLog } from "../threads/thread-log.js";
import { closeLost, discardRemovedTurns, YOUR_TURN } from "./closing.js";
import { driveTurn } from "./drive.js";
import { checkSize, isUnchanged, joined, type NewMessage, withOwnFiles } from "./message.js";
import { checkHasSeenAllAfter, GONE, type PageView, placeOf, type ShownMessage } from "./page-view.js";
import { queuedRunFor } from "./queued-run.js";
import { removeThread } from "./removing.js";
import { allAreOpen, inBackground, isLost, type ThreadRequest } from "./service.js";
import { makeWay, stopTurns } from "./stopping.js";

const MAX_WAITING = 100;

/** Reads the thread, and makes sure that its next turn goes on. */
export async function openThread(asked: ThreadRequest): Promise<void> {
  await readThread(asked, asked.thread);
  const { next, removedTurns } = asked.thread.head ?? {};
  await advance(asked);
  // An open turn does this when it ends. The last one may have lost its run before it got that far.
  if (!next && removedTurns) void inBackground(asked, discardRemovedTurns(asked, asked.thread));
}

/** A worker would do all this within a second, but a serverless host has none, and a page should not have to wait. */
export async function advance(asked: ThreadRequest, next = asked.thread.head?.next): Promise<void> {
  const { thread, options } = asked;
  if (!next || thread.head?.isRemoved) return;
  const { id, status } = next;
  const failIfLost = (error: unknown) =>
    isLost(error) ? closeLost(asked, thread, id, "failed") : Promise.reject(error);
  try {
    if (next.needsCaller) await giveCaller(asked);
    if (status === "waiting") await options.journal.signal(id, YOUR_TURN, null);
    if (status === "paused") {
      // A turn that sleeps has no question whose absence would show that its run is gone.
      if (!next.questions?.length) await options.journal.inspect(id);
      else if (!(await allAreOpen(asked, next))) await markAnswered(thread, next);
    }
  } catch (error) {
    return failIfLost(error);
  }
  if (asked.feeds.drivenFeed(id)) return;
  const taking = async () => {
    // A run that no time will wake may be gone, which `inspect` tells.
    const isDormant = (await asked.worker().take(id)) === undefined;
    if (isDormant && !(status === "paused" && thread.turn(id)?.status !== "running")) await options.journal.inspect(id);
  };
  void inBackground(asked, taking().catch(failIfLost));
}

/** Marks a paused turn as running, unless another process has seen the answers and resumed it already. */
export async function markAnswered(
  thread: ThreadLog,
  { id, pauses }: Pick<Turn, "id" | "pauses">,
  withAnswer = (item: Item) => item,
): Promise<void> {
  if (!thread.turn(id)) await thread.read();
  await thread.commit(() => {
    const turn = thread.turn(id);
    if (turn?.status !== "paused" || turn.pauses !== pauses) return undefined;
    return { set: [{ ...turn, status: "running", questions: undefined, items: turn.items.map(withAnswer) }] };
  });
}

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

/** What a page shows, and how to read one of its messages. */
export interface Page extends PageView {
  read(shown: ShownMessage): PostedMessage;
}

const NO_PAGE: Page = { before: [], read: userMessage };

/** The most earlier messages that a new one brings along. */
const MAX_UNSENT = 20;

/** Adds a turn for the message and starts it, or finds the turn that has the message. */
export async function submit(
  asked: ThreadRequest,
  posted: PostedMessage,
  intent: Intent,
  page = NO_PAGE,
): Promise<Turn> {
  const { thread } = asked;
  await openThread(asked);
  if (thread.head?.isRemoved) await removeThread(asked, thread, { onlyIfMarked: true });
  const id = `chat-${randomUUID().replaceAll("-", "")}-turn`;
  const same = turnWith(thread.turns, posted.id);
  checkIsNotJoined(thread.turns, posted);
  // A message that was sent into a turn cannot be edited. The page has it as the plugins left it.
  if (same && intent !== "regenerate" && !(intent === "edit" && same.message.id === posted.id)) return same;
  // A regeneration would repeat the calls of a turn that was removed, alone or with its thread.
  const wasDeleted = !thread.turns.length && page.before.some(({ id }) => String(id).startsWith("chat-"));
  if (!same && intent === "regenerate" && (page.isRegenerated || wasDeleted)) throw new Refusal(409, GONE);

  const { cutFrom = same, unsent } = placeOf(thread.turns, page, { isNew: !same });
  const isRegenerated = same && intent === "regenerate";
  const joinedIds = isRegenerated ? same.joinedIds : unsent.flatMap(({ id }) => (isId.test(id) ? String(id) : []));
  const { message, contents, fileSize } = isRegenerated
    ? await withOwnFiles(asked, id, same.message)
    : await withUnsent(posted);
  if (same && !isRegenerated && isUnchanged(same.message, message)) return same;
  if (cutFrom) {
    checkHasSeenAllAfter(thread.turns, cutFrom, page);
    // An earlier turn goes on. Otherwise, correcting a waiting message would withdraw that turn's question from staff.
    const isStopped = await stopTurns(asked, thread, turnsFrom(thread.turns, cutFrom));
    if (!isStopped) throw new Refusal(503, "The thread's turn could not be stopped. Try again.");
  }

  /** The page shows the messages whose requests have failed, so the model must get them too. */
  async function withUnsent(newest: PostedMessage): Promise<NewMessage> {
    if (unsent.length > MAX_UNSENT) throw new Refusal(409, GONE);
    let whole = await withOwnFiles(asked, id, newest);
    for (const shown of unsent.toReversed()) {
      try {
        whole = joined(await withOwnFiles(asked, id, page.read(shown)), whole);
      } catch (error) {
        // The user was told of this refusal when they sent the message, and it must not block every later one.
        if (!(error instanceof Refusal)) throw error;
      }
    }
    return whole;
  }

  function decide(): Edit | undefined {
    const { turns, head } = thread;
    const open = turns.filter(isOpen);
    const cut = cutFrom ? turnsFrom(turns, cutFrom) : [];
    // Another request has brought the same message, or has replaced the same turn.
    if (thread.turn(id) || turnWith(turns, posted.id)?.id !== same?.id) return undefined;
    checkIsNotJoined(turns, posted);
    if (head?.isRemoved || cut.some(isOpen) || (cutFrom && !cut.length))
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
    if (joinedIds?.length) turn.joinedIds = joinedIds;
    if (isRegenerated) turn.sent = same.sent;
    const effects = cut.flatMap(({ replaces, effects = [] }) => [...(replaces?.effects ?? []), ...effects]);
    const isLost = cut.some((other) => other.isLost || other.replaces?.isLost);
    if (cutFrom) turn.replaces = { effects, ...(isLost && { isLost }) };
    const calls = effects
      .filter(({ isShown }) => isShown)
      .map(({ name, args, outcome }) => ({ name, input: masked(args), outcome }));
    if (calls.length) turn.items = [{ type: "effects", key: "effects", calls }];
    const updatedAt = Math.max(Date.now(), (head?.updatedAt ?? 0) + 1);
    return { set: [turn], cutFrom: cutFrom?.id, head: { updatedAt }, fileSize };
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

/** A request that the page took as failed may yet arrive, and its message must not run twice. */
function checkIsNotJoined(turns: Turn[], { id }: PostedMessage): void {
  if (turns.some(({ joinedIds }) => joinedIds?.includes(id)))
    throw new Refusal(409, "This message is now part of a later one. Load the thread again.");
}

function turnsFrom(turns: Turn[], first: Turn): Turn[] {
  const index = turns.findIndex(({ id }) => id === first.id);
  return index < 0 ? [] : turns.slice(index);
}

/** Waits a few seconds for the turns to be saved. No new call starts, even if that takes longer. */
export async function stop(asked: ThreadRequest): Promise<void> {
  const { thread } = asked;
  await readThread(asked, thread);
  await giveCaller(asked, { isStopping: true });
  await stopTurns(asked, thread, thread.turns);
}
