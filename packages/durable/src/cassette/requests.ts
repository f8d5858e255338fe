import { isDeepStrictEqual } from "node:util";
import {
  type ChatInvocation,
  jsonSchemaOf,
  type Message,
  type RunInvocation,
  type ToolInvocation,
} from "@thenajs/core";
import { digest, toJson } from "../journal/values.js";
import type { RecordedRequest, RecordedRun } from "./format.js";
import type { Mask } from "./mask.js";

type RunRequest = Omit<RecordedRun, "calls">;

export const isSameRun = (a: RunRequest, b: RunRequest) =>
  a.prompt === b.prompt && a.state === b.state && isDeepStrictEqual(a.tags, b.tags);

/** Turns invocations into the requests that a cassette stores. An attachment's data is stored as its digest. */
export function requestsWith(masked: Mask) {
  const plain = <T>(value: T): T => masked(JSON.parse(toJson(value)));
  // Each request repeats the earlier messages, so convert a frozen message only once.
  const converted = new WeakMap<Message, Message>();

  function recordedMessage(message: Message): Message {
    const known = converted.get(message);
    if (known) return known;
    const attachments = message.attachments?.map((file) => ({ ...file, data: file.data && `#${digest(file.data)}` }));
    // The id of a sent message is often random, and no model sees it.
    const copy = plain({ ...message, attachments, ...(message.sent && { id: undefined }) });
    if (Object.isFrozen(message)) converted.set(message, copy);
    return copy;
  }

  return {
    /** Leaves out the ids of tool calls and the notes, as a replay changes both. */
    runRequest({ prompt, state, tags = {} }: RunInvocation["input"]): RunRequest {
      const { history = [], memory = [] } = state ?? {};
      const said = history.map(recordedMessage).map(({ role, content, attachments, toolCalls = [] }) => {
        return [role, content, attachments, toolCalls.map((call) => [call.name, call.arguments])];
      });
      return {
        prompt: masked(prompt),
        state: said.length || memory.length ? digest([said, masked(memory)]) : undefined,
        tags: Object.keys(tags).length ? masked(tags) : undefined,
      };
    },
    chatRequest({ provider, messages, tools, toolChoice, sampling, output }: ChatInvocation): RecordedRequest {
      const fields = {
        model: provider.model,
        tools: tools.filter(({ deferred }) => !deferred).map(({ foundBy, ...spec }) => spec),
        toolChoice,
        sampling,
        output: output ? jsonSchemaOf(output) : null,
      };
      return { ...plain(fields), messages: messages.map(recordedMessage) };
    },
    toolRequest: ({ name, args }: ToolInvocation): RecordedRequest => plain({ name, args }),
  };
}
