import { is } from "@thenajs/core";
import { approvalIn, checked, isId, isPageHints } from "../http/body.js";
import { fileUrls } from "../http/files.js";
import { emptyResponse, jsonResponse, Refusal } from "../http/refusal.js";
import { sseResponse } from "../http/sse.js";
import { userMessage } from "../http/user-message.js";
import { isOpen, type ShownQuestion, shownTurns, type Turn } from "../threads/thread.js";
import { parseHead } from "../threads/thread-log.js";
import { advance, openThread, submit } from "../turns/actions.js";
import { answer, type Reply } from "../turns/answers.js";
import { transcriptOf } from "../turns/follow.js";
import type { PageView, ShownMessage } from "../turns/page-view.js";
import type { ThreadRequest } from "../turns/service.js";
import { messagesOf } from "./messages.js";
import { type Held, UiMessageEncoder } from "./stream.js";

interface Body {
  id: string;
  messages: (ShownMessage | null)[];
  trigger?: "submit-message" | "regenerate-message";
  messageId?: string | null;
  thena?: Partial<PageView>;
}

/** A part as the browser sent it. Nothing in it is trusted. */
interface PostedPart {
  toolCallId?: unknown;
  state?: unknown;
  providerExecuted?: unknown;
  approval?: { id?: unknown; approved?: unknown; reason?: unknown } | null;
  output?: unknown;
  errorText?: unknown;
}

const isList = is.required(is.list(is.anything));
const BODY = {
  id: is.required(isId),
  messages: isList,
  trigger: is.oneOf("submit-message", "regenerate-message"),
  messageId: is.either(isId, is.oneOf(null)),
  thena: isPageHints,
};

const ANSWERED = { id: is.required(isId), parts: isList };

const partsOf = (message: unknown) =>
  checked<{ parts: (PostedPart | null)[] }>("message", message, ANSWERED).parts.map((part) => part ?? {});

/** `POST /`: a new turn, an edit, a regeneration, or answers to questions. */
export async function postTurn(json: unknown, forThread: (threadId: string) => ThreadRequest): Promise<Response> {
  const { id, messages, trigger, messageId, thena } = checked<Body>("body", json, BODY);
  const asked = forThread(id);
  const isRegenerate = trigger === "regenerate-message";
  const named = isRegenerate ? undefined : messages.find((message) => messageId && message?.id === messageId);
  if (named?.role === "assistant") return postAnswers(asked, partsOf(named));

  const newest = messages.findLast((message) => message?.role === "user");
  if (!newest) throw new Refusal(400, 'The request has no message with the role "user". Send one.');
  const intent = isRegenerate ? "regenerate" : named === newest ? "edit" : "submit";
  const earlier = messages.slice(0, messages.lastIndexOf(newest)).map((message) => message ?? {});
  const page = {
    // The stock transport tells that it has had a reply only by naming it.
    isRegenerated: isRegenerate && Boolean(messageId) && messageId !== newest.id,
    ...thena,
    before: thena?.before ?? earlier,
    read: ({ id }: ShownMessage) => userMessage(earlier.findLast((message) => message.id === id)),
  };
  return stream(asked, await submit(asked, userMessage(newest), intent, page));
}

async function postAnswers(asked: ThreadRequest, parts: PostedPart[]): Promise<Response> {
  const byCall = new Map(parts.map((part) => [part.toolCallId, part]));
  const { turn, replies } = await answer(asked, ({ questions = [] }) =>
    questions.flatMap((question) => replyIn(byCall.get(question.toolCallId) ?? {}, question)),
  );
  const answered = new Set(replies.map(({ question }) => question.toolCallId));
  // A client has at least the parts up to the calls that it has answered.
  const leastCount = turn.items.findLastIndex(({ key }) => answered.has(key)) + 1;
  const held: Held = {
    partCount: Math.max(leastCount, Math.min(parts.length, turn.items.length)),
    denied: new Set(),
    waiting: new Map(),
  };
  for (const { toolCallId, state, approval, providerExecuted } of parts) {
    if (typeof toolCallId !== "string") continue;
    if (state === "approval-requested") held.waiting.set(toolCallId, "approval");
    if (state === "input-available" && !providerExecuted) held.waiting.set(toolCallId, "result");
    if (approval?.approved === false && (state === "output-denied" || answered.has(toolCallId)))
      held.denied.add(toolCallId);
  }
  return stream(asked, turn, held);
}

function replyIn({ state, approval, output, errorText }: PostedPart, question: ShownQuestion): Reply[] {
  if (question.kind === "result") {
    if (state === "output-available") return [{ question, answer: { output: output ?? null } }];
    return state === "output-error"
      ? [{ question, answer: { error: (typeof errorText === "string" && errorText.trim()) || "It failed." } }]
      : [];
  }
  if (state !== "approval-responded" || approval?.id !== question.id) return [];
  return [{ question, answer: approvalIn("approval", approval) }];
}

/** `GET /:id/stream`: the whole of the last turn, if it has not ended. A client can continue only its last message. */
export async function getStream(asked: ThreadRequest): Promise<Response> {
  await openThread(asked);
  const last = shownTurns(asked.thread.turns).at(-1);
  return last && isOpen(last) ? stream(asked, last) : emptyResponse();
}

/** `GET /:id?since=`. With the `cursor` of an earlier load, it gives only the messages from the first that has changed. */
export async function getThread(asked: ThreadRequest, since: string | undefined): Promise<Response> {
  const { thread } = asked;
  if (since !== undefined && (await isUnchanged(asked, since))) return emptyResponse();
  await openThread(asked);
  const turns = shownTurns(thread.turns);
  if (!thread.head || !turns.length) throw new Refusal(404, "There is no such thread.");
  const isNews = (turn: Turn) =>
    since === undefined || turn.status === "running" || thread.hasChangedSince(since, turn);
  // A turn may have been removed or hidden, so the last one is always given.
  const first = turns.findIndex((turn) => isNews(turn) || turn === turns.at(-1));
  const { id, title, status } = thread.head;
  const messages = messagesOf(asked, thread, turns.slice(first));
  return jsonResponse({
    id,
    title,
    status,
    cursor: thread.cursor,
    ...(since !== undefined && { from: first * 2 }),
    messages,
  });
}

/** Reads only the thread's head. */
async function isUnchanged(asked: ThreadRequest, since: string): Promise<boolean> {
  const { thread } = asked;
  const log = await thread.store.read(thread.key, Infinity);
  const head = log && parseHead(thread.key, log.head);
  if (!log || !head || head.isRemoved || head.status === "running" || since.split(".")[2] !== log.version) return false;
  await advance(asked, head.next);
  // `advance` reads the thread only if it has something to change.
  return !thread.head;
}

function stream(asked: ThreadRequest, turn: Turn, held?: Held): Response {
  const urlOf = fileUrls(asked.options, asked.thread.address.id);
  const encoder = new UiMessageEncoder(turn.id, turn.status === "waiting" ? "waiting" : "running", urlOf, held);
  return sseResponse(transcriptOf(asked, turn), encoder, asked.options.keepAliveMs);
}
