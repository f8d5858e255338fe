// A fake model for the AI SDK provider interface, which `ai` and Mastra both accept.
import { TOOL } from "./scenario.mjs";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const STOP = { unified: "stop", raw: "stop" };
const TOOL_CALLS = { unified: "tool-calls", raw: "tool_calls" };

export function languageModel(s) {
  const decide = (prompt) => {
    const last = prompt.at(-1);
    const result = last.role === "tool" ? last.content.at(-1).output.value : undefined;
    return s.next(result, () => prompt.reduce((sum, m) => sum + (m.role === "tool" ? m.content.length : 0), 0));
  };
  function* parts() {
    yield { type: "stream-start", warnings: [] };
    yield { type: "text-start", id: "t" };
    for (const delta of s.chunks) yield { type: "text-delta", id: "t", delta };
    yield { type: "text-end", id: "t" };
    yield { type: "finish", finishReason: STOP, usage };
  }
  return {
    specificationVersion: "v4",
    provider: "fake",
    modelId: "fake",
    supportedUrls: {},
    async doGenerate({ prompt }) {
      const call = await decide(prompt);
      const part = call
        ? { type: "tool-call", toolCallId: call.id, toolName: TOOL.name, input: JSON.stringify(call.args) }
        : { type: "text", text: s.text };
      return { content: [part], finishReason: call ? TOOL_CALLS : STOP, usage, warnings: [] };
    },
    async doStream({ prompt }) {
      await decide(prompt);
      const source = parts();
      const pull = (controller) => {
        const { done, value } = source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      };
      return { stream: new ReadableStream({ pull }) };
    },
  };
}
