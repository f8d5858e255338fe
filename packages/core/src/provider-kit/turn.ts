import { parseExactJson } from "../checks/big-integers.js";
import { ProviderError } from "../messages/errors.js";
import type { Attachment, Message, Source } from "../messages/message.js";
import type { ChatTurn, FinishReason, Usage } from "../messages/provider.js";
import { TRY_AGAIN } from "./failure.js";
import { type CallPart, holdsData, layoutOf, type Origin, type Part } from "./parts.js";
import type { TokenCounts } from "./pricing.js";
import { withoutThinkTags } from "./think-tags.js";

/** What a server answered. */
export interface Reply<Data = unknown> {
  parts: Part<Data>[];
  /** `undefined` if the reply broke off before the server said that it was over. */
  finishReason: FinishReason | undefined;
  tokens?: TokenCounts | undefined;
  /** The server's id for the reply, and its name for the model that answered. */
  id?: string | undefined;
  model?: string | undefined;
  /** The pages that the reply cites. Of those with the same `url`, the first is kept. */
  sources?: { url: string; title?: string | null | undefined }[] | undefined;
  /** The files that the model made. */
  attachments?: Attachment[] | undefined;
  /** The server stopped in the middle of its turn. It is sent `parts` back, and goes on from them. */
  paused?: boolean | undefined;
}

export function turnOf({ finishReason, ...reply }: Reply, origin: Origin, usage: Usage | undefined): ChatTurn {
  if (!finishReason) throw new ProviderError(`The reply broke off before its end. ${TRY_AGAIN}`, { retryable: true });

  const parts = withoutThinkTags(reply.parts).filter(
    (part) => part.type === "call" || part.text !== "" || holdsData(part),
  );
  const wasCut = finishReason === "length" || finishReason === "content_filter";
  const textOf = (type: Part["type"]) =>
    parts.map((part) => (part.type === type && "text" in part ? part.text : "")).join("");
  const toolCalls = parts
    .filter((part) => part.type === "call")
    .map((call) => ({
      id: call.id,
      name: call.name,
      // Servers and SDKs may close the JSON of a truncated call, so it can parse and still be incomplete. Leave it as
      // text, so that validation rejects the call. The same goes for a number that may be rounded, because core looks
      // for those only in a reply that is whole.
      arguments: wasCut && (call === parts.at(-1) || call.mayBeRounded) ? call.arguments : parseArguments(call),
    }));

  const assistant: Message = { role: "assistant", content: textOf("text") };
  const reasoning = textOf("reasoning");
  if (reasoning) assistant.reasoning = reasoning;
  if (toolCalls.length > 0) assistant.toolCalls = toolCalls;
  if (reply.sources?.length) assistant.sources = distinct(reply.sources);
  if (reply.attachments?.length) assistant.attachments = reply.attachments;
  const layout = layoutOf(parts, assistant, origin);
  if (layout) assistant.providerData = layout;

  const turn: ChatTurn = { assistant, finishReason };
  // Make `finishReason` match the content. Some servers say "stop" with tool calls, or "tool_calls" without any.
  if (!wasCut && toolCalls.length > 0) turn.finishReason = "tool_calls";
  else if (finishReason === "tool_calls") turn.finishReason = "stop";
  if (usage) turn.usage = usage;
  if (reply.id) turn.responseId = String(reply.id);
  if (reply.model) turn.responseModel = String(reply.model);
  return turn;
}

function distinct(sources: NonNullable<Reply["sources"]>): Source[] {
  const byUrl = new Map<string, Source>();
  for (const { url, title } of sources) if (!byUrl.has(url)) byUrl.set(url, title ? { url, title } : { url });
  return [...byUrl.values()];
}

function parseArguments({ arguments: json, mayBeRounded }: CallPart): unknown {
  try {
    // A number in doubt stays a number. Core then refuses the call, and asks the model for a string.
    return (mayBeRounded ? JSON.parse : parseExactJson)(json.trim() || "{}") ?? {};
  } catch {
    return json;
  }
}
