import type { ChatRequest, Message, Provider } from "@thenajs/core";

export const user = (content: string, rest: Partial<Message> = {}): Message => ({ role: "user", content, ...rest });

export const calling = (...toolCalls: NonNullable<Message["toolCalls"]>): Message => ({
  role: "assistant",
  content: "",
  toolCalls,
});

/** A result for each call of an assistant message. */
export const resultsOf = ({ toolCalls = [] }: Message, rest: Partial<Message> = {}): Message[] =>
  toolCalls.map(({ id, name }) => ({ role: "tool", content: "sunny", toolCallId: id, toolName: name, ...rest }));

export const weatherSpec = {
  name: "get_weather",
  description: "The weather in a city.",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};

/** One call to a provider, with defaults for whatever the test does not care about. */
export const ask = (provider: Provider, request: Partial<ChatRequest> = {}) =>
  provider.chat({ messages: [user("Hi")], tools: [], sampling: {}, signal: new AbortController().signal, ...request });

/** The error that a call ends in. */
export const failureOf = (call: PromiseLike<unknown>): Promise<any> =>
  Promise.resolve(call).then(
    (value) => Promise.reject(new Error(`Expected a failure, but got ${JSON.stringify(value)}`)),
    (error) => error,
  );

export const streamed = { onToken() {} };
