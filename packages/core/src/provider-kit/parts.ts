import type { Message } from "../messages/message.js";
import { digest } from "./digest.js";

interface Signed<Data> {
  /** JSON that the server needs back with this part, such as a signature. */
  data?: Data;
  /** The fields of this part that the provider does not understand. They go back untouched. */
  extra?: Record<string, unknown>;
}

/** A block that the provider does not understand, such as a search that the server ran. It goes back untouched. */
export interface OpaquePart {
  type: "opaque";
  /** It adds nothing to the message's text. */
  text: "";
  value: object;
  data?: undefined;
  extra?: undefined;
}

export const opaquePart = (value: object): OpaquePart => ({ type: "opaque", text: "", value });

/** A part's `extra`: the fields of `block` that are not `known` and not empty, or `undefined` if there are none. */
export function extraOf(block: object, known: readonly string[]): Record<string, unknown> | undefined {
  const isEmpty = (value: unknown) => value === null || value === undefined || (Array.isArray(value) && !value.length);
  const fields = Object.entries(block).filter(([key, value]) => !known.includes(key) && !isEmpty(value));
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

export interface CallPart<Data = unknown> extends Signed<Data> {
  type: "call";
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
  /** An SDK may have parsed the arguments and written them again, so the digits of a very large number are in doubt. */
  mayBeRounded?: boolean;
  /** In a prompt: the server demands a signature, and another model made this call. Send this in its place. */
  standInSignature?: string;
}

/** One piece of a model's reply: text, reasoning, a tool call or an opaque block. They are listed in order. */
export type Part<Data = unknown> =
  | ({ type: "text"; text: string } & Signed<Data>)
  | ({ type: "reasoning"; text: string } & Signed<Data>)
  | CallPart<Data>
  | OpaquePart;

/**
 * The stored format of a message's `providerData`. It records how to split the message back into its parts, and each
 * part's signature. It holds lengths and digests, and no copy of the message's text.
 */
interface Layout {
  version: 1;
  /**
   * Digests that show what has changed since the reply. `owner` covers the provider, model and address. `prompt` covers
   * all that came before, if the dialect binds reasoning. `reasoning` covers the message's reasoning, and `said` covers
   * its text and tool calls.
   */
  owner: string;
  prompt?: string;
  reasoning: string;
  said: string;
  parts: StoredPart[];
  /** Digests of the earlier files that were left out to get this reply, because the server refused the request. */
  refusedFiles?: string[] | undefined;
  /** The memory that was sent to get this reply: a digest of its lines, and how many were in the system prompt. */
  memory?: LinesSent | undefined;
  /** The same for a plugin's notes. */
  notes?: LinesSent | undefined;
}

export interface LinesSent {
  sent: string;
  leading: number;
}

interface StoredPart extends Signed<unknown> {
  type: "text" | "reasoning" | "call";
  length?: number;
  /** The value of an opaque part, whose stored `type` is "reasoning". */
  opaque?: object;
}

/** The digests of the provider, and of the prompt that comes before a message. */
export type Origin = Pick<Layout, "owner" | "prompt" | "refusedFiles" | "memory" | "notes">;

export const linesSentFor = ({ providerData }: Message, kind: "memory" | "notes") =>
  (providerData as Layout | undefined)?.[kind];

export function refusedFilesIn({ providerData }: Message, owner: string): string[] {
  const layout = providerData as Layout | undefined;
  return (layout?.owner === owner && layout.refusedFiles) || [];
}

const saidIn = ({ content, toolCalls = [] }: Message) =>
  digest(content, ...toolCalls.map((call) => [call.name, call.arguments]));

/** Whether a part holds anything that only `providerData` can keep. */
export const holdsData = (part: Part) => part.type === "opaque" || part.data !== undefined || part.extra !== undefined;

function stored(part: Part): StoredPart {
  if (part.type === "opaque") return { type: "reasoning", opaque: part.value };
  return { type: part.type, length: "text" in part ? part.text.length : undefined, data: part.data, extra: part.extra };
}

export function layoutOf(parts: Part[], message: Message, origin: Origin): unknown {
  if (!origin.refusedFiles && !origin.memory && !origin.notes && !parts.some(holdsData)) return undefined;
  const layout: Layout = {
    version: 1,
    ...origin,
    reasoning: digest(message.reasoning),
    said: saidIn(message),
    parts: parts.map(stored),
  };
  // The JSON round trip drops `undefined` fields, so that a message is equal before and after it is stored.
  return JSON.parse(JSON.stringify(layout));
}

/**
 * Splits an assistant message back into parts. Plugins may have edited the message, so the content always comes from
 * the message itself, and signed reasoning is kept only where its signature is still valid.
 */
export function partsOf(message: Message, calls: CallPart[], origin: Origin): Part[] {
  const text: Part = { type: "text", text: message.content };
  const layout = message.providerData as Layout | undefined;
  if (layout?.version !== 1 || layout.owner !== origin.owner) return [text, ...calls];

  const reasoningHolds = layout.prompt === origin.prompt && layout.reasoning === digest(message.reasoning);
  const unread = { text: message.content, reasoning: message.reasoning ?? "", calls: calls.values() };
  const pieces = layout.parts.map(({ type, length = 0, data, extra, opaque }): Part[] => {
    if (opaque) return [opaquePart(opaque)];
    if (type === "call") {
      const call: CallPart | undefined = unread.calls.next().value;
      return call ? [{ ...call, data, extra }] : [];
    }
    const piece = unread[type].slice(0, length);
    unread[type] = unread[type].slice(length);
    return type === "text" || (reasoningHolds && data !== undefined) ? [{ type, text: piece, data, extra }] : [];
  });
  if (layout.said === saidIn(message)) return pieces.flat();

  // The text or the tool calls were edited. Keep only the reasoning that came before them, because any later reasoning
  // was signed together with the original text. Opaque parts all stay, as a tool call may refer to one.
  const firstSaid = layout.parts.findIndex((part) => part.type !== "reasoning");
  const opening = pieces.splice(0, firstSaid < 0 ? pieces.length : firstSaid).flat();
  const later = (type: Part["type"]) => pieces.flat().filter((part) => part.type === type);
  return [...opening, ...later("opaque"), text, ...later("call"), ...unread.calls];
}
