// A message that a server refuses stays in the history, where it would fail every later turn. So it is marked, and
// later turns show the model a note in its place.
import { type Message, opensTurn } from "../messages/message.js";

const NOTES = {
  content_filter: "(This was left out, as a content filter refused it.)",
  context_overflow: "(This was left out, as it is too long for you.)",
};

/** A message that is shorter is not why a request was too long. */
const LONG_CHARS = 1000;

const sizeOf = ({ content, attachments = [] }: Message) =>
  attachments.reduce((size, { data = "" }) => size + data.length, content.length);
const totalOf = (messages: Message[]) => messages.reduce((size, message) => size + sizeOf(message), 0);

/** The messages that have been marked, as they were before, by their place in the history. */
export type Unmarked = Map<number, Message>;

/**
 * If `code` is a refusal of what `request` says, marks the messages in it that the agent's model has not answered. Only
 * those before the index `end` are marked.
 */
export function markRefused(history: Message[], request: Message[], code: unknown, end = history.length): Unmarked {
  if (code !== "content_filter" && code !== "context_overflow") return new Map();
  let suspects = suspectsIn(history, request, "unanswered").filter(([index]) => index < end);
  if (code === "context_overflow") {
    // A conversation that has merely grown too long is for a context window to cut.
    if (totalOf(suspects.map(([, message]) => message)) * 2 < totalOf(request)) return new Map();
    const longest = suspects.reduce((size, [, message]) => Math.max(size, sizeOf(message)), 0);
    suspects = suspects.filter(([, message]) => sizeOf(message) > Math.max(LONG_CHARS, longest / 2));
  }
  return mark(history, suspects, code);
}

/**
 * If a filter has refused the turn before `end` too, it may object to something that a laxer model has answered. This
 * marks the newest `count` messages before `end` that are still sent.
 */
export function markAnswered(history: Message[], request: Message[], end: number, count: number): Unmarked {
  const earlier = history.slice(0, Math.max(end, 0));
  const lastTurn = earlier.slice(earlier.findLastIndex(opensTurn));
  if (!lastTurn.some(({ refused }) => refused === "content_filter")) return new Map();
  return mark(history, suspectsIn(earlier, request, "all").slice(0, count), "content_filter");
}

function mark(history: Message[], suspects: [number, Message][], refused: keyof typeof NOTES): Unmarked {
  for (const [index, message] of suspects) history[index] = Object.freeze({ ...message, refused });
  return new Map(suspects);
}

/** The unmarked messages whose text is in `request`, each with its index, the newest first. */
function suspectsIn(history: Message[], request: Message[], which: "unanswered" | "all"): [number, Message][] {
  const sent = new Set(request);
  const found: [number, Message][] = [];
  const team = new Set(request.flatMap(({ role, agent }) => (role === "assistant" ? [agent] : [])));
  // A teammate's result may have been sent as a part of its reply's text.
  const isTeamResult = ({ role, agent, handoff }: Message) => role === "tool" && !handoff && team.has(agent);
  let isEarlierTurn = false;
  for (const [index, message] of [...history.entries()].reverse()) {
    const isReply = message.role === "assistant";
    if (which === "unanswered" && isReply && (isEarlierTurn || sent.has(message))) break;
    // Another agent's answer was sent as a quote.
    const wasSent = isReply ? !message.toolCalls : message.role !== "system" && sent.has(message);
    if ((wasSent || isTeamResult(message)) && !message.refused) found.push([index, message]);
    isEarlierTurn ||= opensTurn(message);
  }
  return found;
}

// Each note is made once, because plugins and observers know a message by its identity.
const notes = new WeakMap<Message, Message>();

/** A marked message's note, or else the message itself. */
export function noteFor(message: Message): Message {
  if (!message.refused) return message;
  const { attachments, reasoning, providerData, refused, ...rest } = message;
  const note = notes.get(message) ?? Object.freeze({ ...rest, content: NOTES[refused] });
  notes.set(message, note);
  return note;
}
