// What `summarize` is given: the dropped messages, in pieces that a model can take.
import { type History, pinnedTask, rowAt } from "./history.js";
import type { Message } from "./invocation.js";
import { argumentsText } from "./measure.js";
import type { Summary } from "./notes.js";
import { storedContentOf } from "./results.js";
import { longestWithin, shorten } from "./shorten.js";

/** Allows for the role and the names that are written around a message's text. */
const CHARS_AROUND = 50;

export interface Piece {
  /** A summary of this piece covers the history up to here. */
  cut: number;
  dropped: Message[];
  chars: number;
}

/**
 * The first messages before `cut` that `previous` does not cover, in at most `maxChars`. A piece ends between
 * exchanges, and an exchange that is too long by itself is shortened.
 */
export function nextPiece(history: History, cut: number, previous: Summary | undefined, maxChars: number): Piece {
  const start = previous?.cut ?? 0;
  const placesUpTo = (end: number) => {
    const places = previous && previous.task >= 0 ? [previous.task] : [];
    for (let at = start; at < end; at++) places.push(at);
    const pinned = pinnedTask(history, end);
    return places.filter((at) => at !== pinned);
  };
  const charsAt = (at: number) => rowAt(history, at).chars + CHARS_AROUND;

  let end = start;
  let chars = previous && previous.task >= 0 ? charsAt(previous.task) : 0;
  for (let at = start + 1; at <= cut; at++) {
    chars += charsAt(at - 1);
    if (at < cut && rowAt(history, at).message.role === "tool") continue;
    if (chars > maxChars && placesUpTo(end).length > 0) break;
    end = at;
  }

  const places = placesUpTo(end);
  const messages = places.map((at) => rowAt(history, at).message);
  const texts = messages.flatMap(({ content, toolCalls = [] }) => [content, ...toolCalls.map(argumentsText)]);
  const lengths = texts.map((text) => text.length);
  const longest = Math.max(longestWithin(lengths, maxChars - CHARS_AROUND * messages.length), CHARS_AROUND);
  const whole = places.reduce((sum, at) => sum + charsAt(at), 0);
  return {
    cut: end,
    dropped: messages.map((message) => forSummary(message, longest)),
    chars: Math.min(whole, maxChars),
  };
}

/**
 * Leaves out a file's bytes, reasoning and the provider's signatures. No limit counts them, and a model cannot read
 * base64 in a prompt, nor can a plugin mask what it holds.
 */
function forSummary({ reasoning: _, providerData: __, ...message }: Message, longest: number): Message {
  message.content = shorten(storedContentOf(message), longest);
  message.toolCalls &&= message.toolCalls.map((call) => {
    const text = argumentsText(call);
    return text.length > longest ? { ...call, arguments: shorten(text, longest) } : call;
  });
  message.attachments &&= message.attachments.map(({ data: _, url, ...file }) =>
    url && !/^data:/i.test(url) ? { ...file, url } : file,
  );
  return message;
}
