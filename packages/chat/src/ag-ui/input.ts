// Reads AG-UI's `RunAgentInput`. Its `tools`, `context` and `state` are left to `authorize`.
import { is } from "@thenajs/core";
import { approvalIn, checked, isId, isPageHints } from "../http/body.js";
import { Refusal } from "../http/refusal.js";
import { type PostedMessage as UserMessage, userMessage } from "../http/user-message.js";
import type { ShownQuestion } from "../threads/thread.js";
import type { Reply } from "../turns/answers.js";
import type { PageView } from "../turns/page-view.js";

/** A message as the browser sent it. It tells what the browser shows, and is not trusted for anything else. */
export interface PostedMessage {
  id: string;
  role: string;
  content?: unknown;
  toolCallId?: unknown;
  toolCalls?: PostedCall[];
}

export interface PostedCall {
  id: string;
  function?: { arguments?: string };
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
  thena?: Omit<PageView, "before">;
}

const isString = is.required(is.string);
const MESSAGE = { id: isString, role: isString, toolCalls: is.list(is.thatHas("a tool call", { id: isString })) };
const ENTRY = { interruptId: isString, status: is.required(is.oneOf("resolved", "cancelled")) };
const INPUT = {
  threadId: is.required(isId),
  runId: is.required(isId),
  messages: is.required(is.list(is.thatHas("a message", MESSAGE))),
  resume: is.list(is.thatHas("a resume entry", ENTRY)),
  thena: isPageHints,
};

export function readInput(json: unknown): Input {
  // CopilotKit asks for suggestions in a new thread each time. That would cost a model call, and fill the owner's list.
  if (Object(json).forwardedProps?.toolChoice) {
    throw new Refusal(
      400,
      "The chat handler cannot force a tool call, as CopilotKit's dynamic suggestions need. Use static ones.",
    );
  }
  return checked<Input>("body", json, INPUT);
}

export function readUserMessage(posted: unknown): UserMessage {
  const { id, content } = checked<{ id: string; content: string | unknown[] }>("message", posted, {
    id: isId,
    content: is.required(is.either(is.string, is.list(is.anything))),
  });
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content.map(asTextOrFile);
  return userMessage({ id, parts, metadata: Object(posted).metadata });
}

/** True if the client shows a reply to its newest user message, which is then not new. */
export const hasReplyToNewest = ({ messages }: Input) =>
  messages.findLast(({ role }) => role === "user" || role === "assistant")?.role === "assistant";

/** Every part but text is a file: an image, audio, video or a document. */
function asTextOrFile(part: unknown): unknown {
  const { type, source, metadata } = checked<Record<string, unknown>>("part", part, { type: isString });
  if (type === "text") return part;
  if (Object(source).type === "file")
    throw new Refusal(400, "A file must be inline. A provider's file id is not taken.");
  const file = checked<{ type: string; mimeType?: string; value: string }>("source", source, {
    type: is.required(is.oneOf("data", "url")),
    mimeType: is.string,
    value: isString,
  });
  const { mimeType: mediaType = "", value } = file;
  const url = file.type === "url" ? value : `data:${mediaType};base64,${value}`;
  return { type: "file", mediaType, url, filename: Object(metadata).filename };
}

/** The answer in an entry. `HttpAgent` must send an entry for every interrupt, so one with no payload answers nothing. */
export function replyIn(entry: ResumeEntry | undefined, question: ShownQuestion): Reply[] {
  const isApproval = question.kind === "approval";
  if (entry?.status === "cancelled") {
    return [{ question, answer: isApproval ? { approved: false } : { error: "The user cancelled this call." } }];
  }
  if (entry?.payload === undefined || entry.payload === null) return [];
  const { payload } = entry;
  if (isApproval) {
    if (Object(payload).editedArgs !== undefined) {
      throw new Refusal(
        400,
        'An approval covers only the arguments that were shown, so "editedArgs" is not taken. Deny the call, and ask for another.',
      );
    }
    return [{ question, answer: approvalIn("payload", payload) }];
  }
  // An object with `output` or `error` alone says how the call ended. Any other payload is the output itself.
  const [key, another] = is.object.test(payload) ? Object.keys(payload) : [];
  if (key === "error" && !another)
    return [{ question, answer: checked("payload", payload, { error: is.required(is.text) }) }];
  return [{ question, answer: { output: key === "output" && !another ? Object(payload).output : payload } }];
}
