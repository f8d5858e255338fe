// Memory is a system message, so a new fact would change the start of the request, and the provider's prompt cache would
// lose the whole conversation. Instead, a new fact is sent at the point where the model first saw it. Each reply records
// what had been sent by then, so every later request, in any process, puts the facts in the same places.
import type { Message } from "../messages/message.js";
import type { ChatRequest } from "../messages/provider.js";
import { digest } from "./digest.js";
import { memorySentFor, type Origin } from "./parts.js";

/**
 * Moves the lines that memory has gained out of its system message. The text always comes from the memory as it is now,
 * so a fact that was removed is never sent, and one whose place has been trimmed away moves to the next reply's.
 */
export function withMemoryInPlace({ messages, memory }: ChatRequest): {
  messages: Message[];
  record?: Origin["memory"];
} {
  const whole = memory && messages[memory.index];
  if (whole?.role !== "system" || !memory) return { messages };
  // A provider that wraps this one may have added or changed messages, so that `index` is now that of another.
  if (memory.text !== whole.content) return { messages };
  const lines = whole.content.split("\n");
  /** By the digest of the first so many lines: their number. */
  const counts = new Map<string, number>();
  let sent = "";
  for (const [index, line] of lines.entries()) {
    sent = digest(sent, line);
    counts.set(sent, index + 1);
  }

  let leading = memory.wasEmpty ? 0 : lines.length;
  const seenBy = new Map<Message, number>();
  for (const message of messages) {
    const record = memorySentFor(message);
    if (!record) continue;
    const count = counts.get(record.sent);
    // With no count, a fact has since been removed or changed. The cache is lost anyway, so all memory leads again.
    leading = count ? record.leading : lines.length;
    if (count) seenBy.set(message, count);
  }

  let placed = leading;
  function factsUpTo(count = 0): Message[] {
    const facts = lines.slice(placed, count);
    placed += facts.length;
    // `agent` shows that the caller did not write it.
    return facts.length > 0
      ? [{ role: "user", agent: "memory", content: ["(Added to your memory:)", ...facts].join("\n") }]
      : [];
  }
  const moved = messages.flatMap((message) =>
    message === whole
      ? { ...whole, content: lines.slice(0, leading).join("\n") }
      : [...factsUpTo(seenBy.get(message)), message],
  );
  return { messages: [...moved, ...factsUpTo(lines.length)], record: { sent, leading } };
}
