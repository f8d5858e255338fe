import { fileUrls } from "../http/files.js";
import { Refusal } from "../http/refusal.js";
import { sseResponse } from "../http/sse.js";
import { isOpen, shownTurns, type Turn, turnWith } from "../threads/thread.js";
import { openThread, submit } from "../turns/actions.js";
import { answer } from "../turns/answers.js";
import { transcriptOf } from "../turns/follow.js";
import type { ThreadRequest } from "../turns/service.js";
import { stopTurns } from "../turns/stopping.js";
import { Transcript } from "../turns/transcript.js";
import { hasReplyToNewest, type Input, type ResumeEntry, readInput, readUserMessage, replyIn } from "./input.js";
import { messagesOf } from "./messages.js";
import { AgUiEncoder } from "./stream.js";

/** The entries of `resume`, by the id of their question. */
type Entries = Map<string, ResumeEntry>;

/**
 * `POST /ag-ui`: streams the turn of the newest user message. If the thread has that message already, the request is a
 * resume or a reconnect, and the stream has only what the client lacks.
 */
export async function postAgUi(json: unknown, forThread: (threadId: string) => ThreadRequest): Promise<Response> {
  const input = readInput(json);
  const asked = forThread(input.threadId);
  if (!input.messages.length) return connect(asked, input);
  const newest = input.messages.findLastIndex(({ role }) => role === "user");
  if (newest < 0) throw new Refusal(400, 'The request has no message with the role "user". Send one.');
  const message = readUserMessage(input.messages[newest]);
  const hasReply = hasReplyToNewest(input);
  if (hasReply || input.resume?.length) {
    await openThread(asked);
    // A new turn for a message that the thread has lost would repeat the calls of its first turn.
    const isGone = hasReply ? !turnWith(asked.thread.turns, message.id) : !asked.thread.turns.length;
    if (isGone) throw new Refusal(409, "The message was replaced or deleted elsewhere. Start a new thread.");
    await resume(asked, message.id, new Map(input.resume?.map((entry) => [entry.interruptId, entry])));
  }
  const page = { ...input.thena, before: input.messages.slice(0, newest), read: readUserMessage };
  const turn = await submit(asked, message, hasReply ? "submit" : page.isRegenerated ? "regenerate" : "edit", page);
  const transcript = transcriptOf(asked, turn);
  const { turns } = asked.thread;
  const earlierItems = turns[turns.findIndex(({ id }) => id === turn.id) - 1]?.items ?? [];
  const urlOf = fileUrls(asked.options, input.threadId);
  const encoder = new AgUiEncoder(input, { id: turn.id, items: transcript.items, earlierItems, urlOf });
  return sseResponse(transcript, encoder, asked.options.keepAliveMs);
}

/** A run with no messages gets those of the thread, and then follows the turn that is under way or paused. */
async function connect(asked: ThreadRequest, input: Input): Promise<Response> {
  const { thread, options } = asked;
  await openThread(asked);
  const urlOf = fileUrls(options, input.threadId);
  const turns = shownTurns(thread.turns);
  const open = turns.find(isOpen);
  const transcript = open ? transcriptOf(asked, open) : new Transcript([], { status: "done" });
  const messages = turns.flatMap((turn) => messagesOf(turn, turn === open ? transcript.items : turn.items, urlOf));
  const shown = { id: open?.id ?? "none", items: transcript.items, earlierItems: [], urlOf, isSnapshot: true };
  return sseResponse(transcript, new AgUiEncoder({ ...input, messages }, shown), options.keepAliveMs);
}

/** Entries for questions that are not open have no effect, since a client repeats its entries after a `RUN_ERROR`. */
async function resume(asked: ThreadRequest, messageId: string, entries: Entries): Promise<void> {
  const { thread } = asked;
  const paused = thread.turns.find(isOpen);
  if (!entries.size || paused?.status !== "paused") return;

  // Stopping settles no question, so it needs no permission from `canApprove`.
  if (cancelsAll(paused, entries)) return void (await stopTurns(asked, thread, thread.turns));
  if (!turnWith(thread.turns, messageId)) {
    if (repliesTo(paused, entries).every(({ question }) => entries.get(question.id)?.status === "cancelled")) return;
    throw new Refusal(400, "A new message withdraws the open questions. Send the answers first, or cancel them.");
  }
  await answer(asked, (turn) => repliesTo(turn, entries)).catch((error) => {
    // The 409 says that no answer was new. The client still needs the stream, to learn how the turn stands.
    if (!(error instanceof Refusal && error.status === 409)) throw error;
  });
}

const repliesTo = ({ questions = [] }: Turn, entries: Entries) =>
  questions.flatMap((question) => replyIn(entries.get(question.id), question));

const cancelsAll = ({ questions = [] }: Turn, entries: Entries) =>
  questions.length > 0 && questions.every(({ id }) => entries.get(id)?.status === "cancelled");
