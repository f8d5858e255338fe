// Reads AG-UI's `RunAgentInput`. Its `tools` and `state` are never looked at.
import { is } from "@thenajs/core";
import { checked, isId } from "../http/body.js";
import { Refusal } from "../http/refusal.js";
import { type PostedMessage as UserMessage, userMessage } from "../http/user-message.js";
import type { ShownQuestion } from "../threads/thread.js";
import type { Reply } from "../turns/answers.js";

/** A message as the browser sent it. It tells what the browser shows, and is not trusted for anything else. */
export interface PostedMessage {
  id: string;
  role: string;
  content?: unknown;
  toolCallId?: unknown;
  toolCalls?: { id: string }[];
}

export interface ResumeEntry {
  interruptId: string;
  status: "resolved" | "cancelled";
  payload?: unknown;
}

export interface Input {
  threadId: string;
  runId: string;
  messages: PostedMessage[];
  resume?: ResumeEntry[];
}

const isString = is.required(is.string);
const MESSAGE = { id: isString, role: isString, toolCalls: is.list(is.thatHas("a tool call", { id: isString })) };
const ENTRY = { interruptId: isString, status: is.required(is.oneOf("resolved", "cancelled")) };
const INPUT = {
  threadId: is.required(isId),
  runId: is.required(isId),
  messages: is.required(is.list(is.thatHas("a message", MESSAGE))),
  resume: is.list(is.thatHas("a resume entry", ENTRY)),
};

export const readInput = (json: unknown) => checked<Input>("body", json, INPUT);

export function newestUserMessage({ messages }: Input): UserMessage {
  const newest = messages.findLast(({ role }) => role === "user");
  if (!newest) throw new Refusal(400, 'The request has no message with the role "user". Send one.');
  const { id, content } = checked<{ id: string; content: string | unknown[] }>("message", newest, {
    id: isId,
    content: is.required(is.either(is.string, is.list(is.anything))),
  });
  return userMessage(id, typeof content === "string" ? [{ type: "text", text: content }] : content.map(asTextOrFile));
}

/** True if the client shows a reply to its newest user message, which is then not new. */
export const hasReplyToNewest = ({ messages }: Input) =>
  messages.findLast(({ role }) => role === "user" || role === "assistant")?.role === "assistant";

/** Every part but text is a file: an image, audio, video or a document. */
function asTextOrFile(part: unknown): unknown {
  const { type, source } = checked<{ type: string; source?: { type?: unknown } }>("part", part, { type: isString });
  if (type === "text") return part;
  if (source?.type !== "data") {
    throw new Refusal(400, 'A file must be inline, with a source of the type "data". URLs are not fetched.');
  }
  const { mimeType, value } = checked<{ mimeType: string; value: string }>("source", source, {
    mimeType: is.required(is.text),
    value: isString,
  });
  return { type: "file", mediaType: mimeType, url: `data:${mimeType};base64,${value}` };
}

/** The answer in an entry. `HttpAgent` must send an entry for every interrupt, so one with no payload answers nothing. */
export function replyIn(entry: ResumeEntry | undefined, question: ShownQuestion): Reply[] {
  const isApproval = question.kind === "approval";
  if (entry?.status === "cancelled") {
    return [{ question, answer: isApproval ? { approved: false } : { error: "The user cancelled this call." } }];
  }
  if (entry?.payload === undefined || entry.payload === null) return [];
  if (isApproval) {
    const { approved, reason } = checked<{ approved: boolean; reason?: string }>("payload", entry.payload, {
      approved: is.required(is.boolean),
      reason: is.string,
    });
    return [{ question, answer: { approved, reason } }];
  }
  const { output, error } = checked<{ output?: unknown; error?: string }>("payload", entry.payload, { error: is.text });
  if (error !== undefined) return [{ question, answer: { error } }];
  if (output !== undefined) return [{ question, answer: { output } }];
  throw new Refusal(400, 'The payload for a question of the kind "result" must be { output } or { error }.');
}
