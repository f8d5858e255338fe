import type { Message } from "./invocation.js";

/** `QUOTED_RESULTS` of `@thenajs/core/plugin`. Core re-exports this package, so importing it would be a cycle. */
const QUOTED_RESULTS = Symbol.for("thena.quotedResults");

/**
 * A plugin that adds text to a message for one request, and must be able to erase that text later, keeps the message's own
 * `content` under this key. A summary is stored, so it is made from that.
 */
export const STORED_CONTENT: unique symbol = Symbol.for("thena.storedContent");

export const storedContentOf = (message: Message): string => Object(message)[STORED_CONTENT] ?? message.content;

/**
 * Returns `message` with what `change` makes of each tool result in it: its own text if it is a result, or the results
 * of another agent that it quotes after a handoff. It is the same object if nothing has changed.
 *
 * @example
 * inv.messages = inv.messages.map((message) => withToolResults(message, ({ content }) => content.slice(0, 500)));
 */
export function withToolResults<M extends Message>(message: M, change: (result: M) => string): M {
  if (message.role === "tool") {
    const content = change(message);
    return content === message.content ? message : Object.freeze({ ...message, content });
  }
  const quoted: M[] | undefined = Object(message)[QUOTED_RESULTS]?.();
  if (!quoted) return message;

  let content = "";
  let read = 0;
  const results = quoted.map((result) => {
    const colon = message.content.indexOf(`: ${result.content}`, read);
    // An outer layer has rewritten this result in some other way.
    if (colon < 0) return result;
    const changed = withToolResults(result, change);
    content += `${message.content.slice(read, colon)}: ${changed.content}`;
    read = colon + 2 + result.content.length;
    return changed;
  });
  content += message.content.slice(read);
  return content === message.content
    ? message
    : Object.freeze({ ...message, content, [QUOTED_RESULTS]: () => results });
}
