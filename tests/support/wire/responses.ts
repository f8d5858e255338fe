import assert from "node:assert/strict";
import type { Responses } from "openai/resources/responses/responses";
import { checkCall, checkParameters } from "./chat.js";
import { type Answer, type Format, TOKENS } from "./format.js";
import { checkContent } from "./refusals.js";

function responseOf({ reasoning, text, calls = [], finish }: Answer): Partial<Responses.Response> {
  const output: Responses.ResponseOutputItem[] = [];
  if (reasoning) {
    output.push({
      type: "reasoning",
      id: "rs_1",
      summary: [{ type: "summary_text", text: reasoning }],
      encrypted_content: "sealed",
    });
  }
  if (text) {
    const content = [{ type: "output_text" as const, text: text.join(""), annotations: [] }];
    output.push({ type: "message", id: "msg_1", role: "assistant", status: "completed", content });
  }
  for (const { id, name, json } of calls)
    output.push({ type: "function_call", id: `fc_${output.length}`, call_id: id, name, arguments: json });
  return {
    id: "resp_1",
    model: "m",
    object: "response",
    status: finish ? "incomplete" : "completed",
    incomplete_details: finish ? { reason: finish === "length" ? "max_output_tokens" : "content_filter" } : null,
    error: null,
    output,
    usage: {
      input_tokens: TOKENS.prompt,
      input_tokens_details: { cached_tokens: TOKENS.cached, cache_write_tokens: 0 },
      output_tokens: TOKENS.completion,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: TOKENS.prompt + TOKENS.completion,
    },
  };
}

/** OpenAI's Responses API. */
export const responses: Format = {
  check({ model, input, tools = [], store }) {
    checkContent(input);
    for (const tool of tools) if (tool.type === "function") checkParameters(tool.parameters, model);
    const idsOf = (type: string) => input.filter((item: any) => item.type === type).map((item: any) => item.call_id);
    assert.deepEqual(idsOf("function_call_output"), idsOf("function_call"), "calls and results do not pair up");
    for (const [index, item] of input.entries()) {
      if (item.type === "function_call") checkCall(item.call_id, item.name, item.arguments, 64);
      if (item.type !== "reasoning") continue;
      assert(
        store || item.encrypted_content === "sealed" || item.content,
        "reasoning that is neither stored nor sealed",
      );
      assert(input[index + 1]?.type, "reasoning without the item that followed it");
    }
  },
  whole: responseOf,
  events(answer) {
    const response = responseOf(answer);
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...(answer.text ?? []).map((delta) => ({ type: "response.output_text.delta", item_id: "msg_1", delta })),
      ...response.output!.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
      { type: `response.${response.status}`, response },
    ];
  },
};
