import assert from "node:assert/strict";
import type OpenAI from "openai";
import { type Answer, type Format, finishOf, halves, TOKENS } from "./format.js";
import { checkContent, checkSchema, realModel } from "./refusals.js";

const FINISH = { stop: "stop", calls: "tool_calls", length: "length", filter: "content_filter" } as const;
const head = { id: "chatcmpl-1", created: 1, model: "m" };
const usage = {
  prompt_tokens: TOKENS.prompt,
  completion_tokens: TOKENS.completion,
  total_tokens: TOKENS.prompt + TOKENS.completion,
  prompt_tokens_details: { cached_tokens: TOKENS.cached },
};

export const chunk = (delta: object, finish_reason: string | null = null) => ({
  ...head,
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
});

const callsOf = ({ calls }: Answer) =>
  calls?.map(({ id, name, json }) => ({ id, type: "function" as const, function: { name, arguments: json } }));

/** Mistral has reasoning in a block of the content, and other servers in a field beside it. */
function saying(model: string, reasoning: string | undefined, text?: string): object {
  if (!reasoning || !model.startsWith("mistral")) return { content: text ?? null, reasoning_content: reasoning };
  const thinking = { type: "thinking", thinking: [{ type: "text", text: reasoning }] };
  return { content: [thinking, ...(text ? [{ type: "text", text }] : [])] };
}

/** OpenAI's Chat Completions, with the stricter rules of chat templates on who speaks when. */
export const chat: Format = {
  check({ model, messages, tools, stream, stream_options }) {
    checkContent(messages);
    if (realModel(model).startsWith("mistral")) checkMistral(messages);
    if (realModel(model).startsWith("gemini-3")) checkSignatures(messages);
    assert(tools?.length !== 0, "an empty list of tools");
    assert(stream || !stream_options, "stream_options without a stream");
    for (const tool of tools ?? []) checkParameters(tool.function.parameters, model);
    let owed: string[] = [];
    for (const [index, { role, content, tool_calls, tool_call_id }] of messages.entries()) {
      assert(role !== "system" || index === 0, "a system message that is not the first");
      assert(role === "tool" || role !== messages[index - 1]?.role, "one role twice in a row");
      assert(content?.length > 0 || tool_calls?.length > 0, "an empty message");
      assert.equal(tool_call_id, owed.shift(), "calls and results do not pair up");
      if (tool_calls) owed = tool_calls.map((call: any) => call.id);
      for (const { id, function: called } of tool_calls ?? []) checkCall(id, called.name, called.arguments, 40);
    }
  },
  whole(answer, { model }): OpenAI.ChatCompletion {
    const said = { ...saying(model, answer.reasoning, answer.text?.join("")), tool_calls: callsOf(answer) };
    const message = { role: "assistant" as const, refusal: null, content: null, ...said };
    const choice = { index: 0, message, logprobs: null, finish_reason: FINISH[finishOf(answer)] };
    return { ...head, object: "chat.completion", choices: [choice], usage };
  },
  events: (answer, { model }) => [
    chunk({ role: "assistant", content: "" }),
    ...(answer.reasoning ? halves(answer.reasoning) : []).map((piece) => chunk(saying(model, piece))),
    ...(answer.text ?? []).map((content) => chunk({ content })),
    ...(callsOf(answer) ?? []).flatMap((call, index) => {
      // Mistral sends each call whole.
      if (model.startsWith("mistral")) return chunk({ tool_calls: [{ index, ...call }] });
      const pieces = halves(call.function.arguments).map((piece) => ({ index, function: { arguments: piece } }));
      const opening = { index, ...call, function: { name: call.function.name, arguments: "" } };
      return [opening, ...pieces].map((piece) => chunk({ tool_calls: [piece] }));
    }),
    // Mistral has no chunk for usage alone.
    ...(model.startsWith("mistral")
      ? [{ ...chunk({}, FINISH[finishOf(answer)]), usage }]
      : [chunk({}, FINISH[finishOf(answer)]), { ...chunk({}), choices: [], usage }]),
    "[DONE]",
  ],
};

function checkMistral(messages: any[]) {
  for (const [index, { role, tool_calls = [] }] of messages.entries()) {
    assert(role !== "user" || messages[index - 1]?.role !== "tool", "Unexpected role 'user' after role 'tool'");
    for (const { id } of tool_calls)
      assert(/^[a-z\d]{9}$/i.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
  }
}

/** Gemini 3 checks the first call of each reply since the user last spoke. */
function checkSignatures(messages: any[]) {
  for (const { tool_calls } of messages.slice(messages.findLastIndex(({ role }) => role === "user"))) {
    const isSigned = !tool_calls || tool_calls[0].extra_content?.google?.thought_signature;
    assert(isSigned, "Function call is missing a thought_signature in functionCall parts.");
  }
}

export function checkParameters(schema: any, model: string) {
  const { type, properties, anyOf, oneOf, allOf } = schema;
  checkSchema(schema, model);
  assert(!JSON.stringify(properties ?? {}).includes('"items":['), "a tuple in draft 7's form");
  assert(type === "object" && properties && !(anyOf ?? oneOf ?? allOf), "a tool's schema is not a plain object");
}

export function checkCall(id: string, name: string, json: string, longestId: number) {
  assert(id.length > 0 && id.length <= longestId, "an empty or long call id");
  assert.match(name, /^[\w-]{1,64}$/);
  assert.equal(JSON.parse(json)?.constructor, Object, "arguments that are no object");
}
