import type { Emitted } from "../define/context.js";
import type { Attachment, Message } from "../messages/message.js";
import type { FinishReason, Usage } from "../messages/provider.js";

/** The fields of a part that depend on its `type`. */
export type PartBody =
  /** A piece of what the model writes. */
  | { type: "text"; text: string }
  /** A piece of what the model thinks. */
  | { type: "reasoning"; text: string }
  /** A piece of the arguments of the reply's tool call at `index`, as the model writes them. `reply` has the last word. */
  | { type: "tool-input"; index: number; name: string; text: string }
  /** A retry or a fallback begins. Discard the `reasoning` and `tool-input` parts of this path. */
  | { type: "restart" }
  /** A model call has left the onion. Its tool calls have their final ids. */
  | { type: "reply"; message: Message; finishReason: FinishReason | undefined; usage: Usage | undefined }
  | { type: "tool-progress"; toolCallId: string; value: unknown }
  /** A tool call has left the onion. `denied` says that a plugin refused it. */
  | {
      type: "tool-result";
      toolCallId: string;
      name: string;
      content: string;
      isError: boolean;
      denied: boolean;
      isJson?: true;
      data?: unknown;
      attachments?: Attachment[] | undefined;
    }
  /** A call of `ctx.emit()`. */
  | ({ type: "data" } & Emitted)
  /** An agent has ended with this message. */
  | { type: "answer"; message: Message }
  /** The agent has passed the conversation to another. */
  | { type: "handoff"; to: string }
  /** A message of `handle.send()` has entered the history. */
  | { type: "message"; message: Message };

/** One thing that happened in a run, for the caller's user interface. Unlike an event, it is not masked. */
export type RunPart = Readonly<
  PartBody & {
    /** 1, 2, 3 … in this `app.run`. */
    seq: number;
    path: string;
    agent: string;
    /** How many nested runs deep it happened. */
    depth: number;
    /** It comes from a stored run, such as a journal on a resume. */
    replayed?: true;
  }
>;

/** A message without its `providerData`, which holds signatures that only the provider should get. */
export function forCaller({ providerData: _, ...message }: Message): Message {
  return Object.freeze(message);
}
