import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type Anthropic from "@anthropic-ai/sdk";
import { checkParameters } from "./chat.js";
import { type Answer, type Format, finishOf, halves, TOKENS } from "./format.js";
import { checkContent } from "./refusals.js";

const STOP = { stop: "end_turn", calls: "tool_use", length: "max_tokens", filter: "refusal" } as const;
const usage = {
  input_tokens: TOKENS.prompt - TOKENS.cached,
  cache_read_input_tokens: TOKENS.cached,
  cache_creation_input_tokens: 0,
  output_tokens: TOKENS.completion,
};
const head = { id: "msg_1", type: "message", role: "assistant", model: "m", stop_sequence: null };

/** As with the newest Claude models, a signature covers the thinking and all that came before it. */
export function sign(thinking: string, { system, tools }: any, before: unknown[]) {
  const ignored = ["cache_control", "eager_input_streaming"];
  const covered = JSON.stringify([thinking, system, tools, before], (key, value) =>
    ignored.includes(key) ? undefined : value,
  );
  return createHash("sha1").update(covered).digest("base64");
}

function blocksOf({ reasoning, text, calls = [], finish }: Answer, body: any): Anthropic.ContentBlock[] {
  const blocks: Anthropic.ContentBlock[] = [];
  if (reasoning)
    blocks.push({ type: "thinking", thinking: reasoning, signature: sign(reasoning, body, body.messages) });
  if (text) blocks.push({ type: "text", text: text.join("") } as Anthropic.TextBlock);
  for (const { id, name, json } of calls) {
    blocks.push({
      type: "tool_use",
      id,
      name,
      caller: { type: "direct" },
      input: finish ? {} : JSON.parse(json || "{}"),
    });
  }
  return blocks;
}

function streamOf(block: Anthropic.ContentBlock, answer: Answer): [object, Anthropic.RawContentBlockDelta[]] {
  if (block.type === "thinking") {
    const pieces = halves(block.thinking).map((thinking) => ({ type: "thinking_delta" as const, thinking }));
    return [{ thinking: "", signature: "" }, [...pieces, { type: "signature_delta", signature: block.signature }]];
  }
  if (block.type !== "tool_use") return [{ text: "" }, answer.text!.map((text) => ({ type: "text_delta", text }))];
  const { json } = answer.calls!.find((call) => call.id === block.id)!;
  return [{ input: {} }, halves(json).map((partial_json) => ({ type: "input_json_delta", partial_json }))];
}

/** Anthropic's Messages API. */
export const messages: Format = {
  check(body) {
    checkContent(body.messages);
    assert(body.max_tokens > 0, "no max_tokens");
    assert(JSON.stringify(body).split('"cache_control"').length <= 5, "more than four cache breakpoints");
    for (const tool of body.tools ?? []) if (!tool.type) checkParameters(tool.input_schema, body.model);
    const deferred = (body.tools ?? []).filter((tool: any) => tool.defer_loading);
    assert(!deferred.some((tool: any) => tool.cache_control), "a breakpoint on a tool that is not loaded");
    let owed: string[] = [];
    for (const [index, { role, content }] of body.messages.entries()) {
      assert.equal(role, index % 2 ? "assistant" : "user", "the roles do not alternate");
      assert(content.length > 0 && content.at(-1).type !== "thinking", "a message that is empty, or ends in thinking");
      const results = content.filter((block: any) => block.type === "tool_result");
      assert.deepEqual(results, content.slice(0, owed.length), "the results are not first");
      assert.deepEqual(
        results.map((block: any) => block.tool_use_id),
        owed,
        "calls and results do not pair up",
      );
      owed = content.flatMap((block: any) => (block.type === "tool_use" ? block.id : []));
      for (const block of [...content, ...results.flatMap((result: any) => result.content)]) {
        if (block.type === "image") assert(!(block.source.data?.length > 5 * 2 ** 20), "image exceeds 5 MB maximum");
        if (block.is_error && typeof block.content !== "string") {
          const isText = block.content.every(({ type }: any) => type === "text");
          assert(isText, "all content must be type `text` if `is_error` is true");
        }
        if (block.type === "tool_reference")
          assert(
            deferred.some(({ name }: any) => name === block.tool_name),
            "a reference to no known tool",
          );
        if (block.type === "tool_result" && Array.isArray(block.content)) {
          const kinds = new Set(block.content.map(({ type }: any) => type === "tool_reference"));
          assert(kinds.size < 2, "Tool definitions/code execution functions cannot be mixed with other content");
        }
        if (block.type === "text") assert.match(block.text, /\S/, "a blank text block");
        if (block.type === "tool_use")
          assert(/^[\w-]+$/.test(block.id) && block.input?.constructor === Object, "a bad call");
        if (block.type !== "thinking") continue;
        assert.equal(block.signature, sign(block.thinking, body, body.messages.slice(0, index)), "a bad signature");
      }
    }
  },
  whole: (answer, body) => ({ ...head, content: blocksOf(answer, body), stop_reason: STOP[finishOf(answer)], usage }),
  events: (answer, body) => [
    {
      type: "message_start",
      message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...blocksOf(answer, body).flatMap((block, index) => {
      const [empty, deltas] = streamOf(block, answer);
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    }),
    {
      type: "message_delta",
      delta: { stop_reason: STOP[finishOf(answer)], stop_sequence: null },
      usage: { input_tokens: null, output_tokens: TOKENS.completion },
    },
    { type: "message_stop" },
  ],
};
