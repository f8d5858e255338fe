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
  const unmarked: Unmarked = new Map();
  if (code !== "content_filter" && code !== "context_overflow") return unmarked;
  let suspects = unanswered(history, new Set(request)).filter((message) => history.lastIndexOf(message) < end);
  if (code === "context_overflow") {
    // A conversation that has merely grown too long is for a context window to cut.
    if (totalOf(suspects) * 2 < totalOf(request)) return unmarked;
    const longest = suspects.reduce((size, message) => Math.max(size, sizeOf(message)), 0);
    suspects = suspects.filter((message) => sizeOf(message) > Math.max(LONG_CHARS, longest / 2));
  }
  for (const message of suspects) {
    const index = history.lastIndexOf(message);
    unmarked.set(index, message);
    history[index] = Object.freeze({ ...message, refused: code });
  }
  return unmarked;
}

function unanswered(history: Message[], sent: Set<Message>): Message[] {
  const found: Message[] = [];
  const team = new Set([...sent].flatMap(({ role, agent }) => (role === "assistant" ? [agent] : [])));
  // A teammate's result may have been sent as a part of its reply's text.
  const isTeamResult = ({ role, agent, handoff }: Message) => role === "tool" && !handoff && team.has(agent);
  let isEarlierTurn = false;
  for (const message of history.toReversed()) {
    const isReply = message.role === "assistant";
    if (isReply && (isEarlierTurn || sent.has(message))) break;
    // Another agent's answer was sent as a quote.
    const wasSent = isReply ? !message.toolCalls : message.role !== "system" && sent.has(message);
    if ((wasSent || isTeamResult(message)) && !message.refused) found.push(message);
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
