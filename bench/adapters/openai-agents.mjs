import { Agent, Runner, setTracingDisabled, tool, Usage } from "@openai/agents";
import { z } from "zod";
import { PROMPT, SYSTEM, TOOL, toolSchema, wrap } from "../scenario.mjs";

export const packages = ["@openai/agents", "zod"];
export const layers = "no equivalent: the Model methods and execute are wrapped";

export function create(s) {
  setTracingDisabled(true);
  const isResult = (item) => item.type === "function_call_result";
  const decide = ({ input }) => {
    const items = typeof input === "string" ? [] : input;
    const last = items.at(-1);
    const result = last && isResult(last) ? last.output.text : undefined;
    return s.next(result, () => items.filter(isResult).length);
  };
  const tokens = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
  const answer = () => ({
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text: s.text }],
  });
  const openStream = wrap(decide, s.enterModel);
  const model = {
    getResponse: wrap(async (request) => {
      const call = await decide(request);
      const item = call
        ? { type: "function_call", callId: call.id, name: TOOL.name, arguments: JSON.stringify(call.args) }
        : answer();
      return { usage: new Usage(tokens), output: [item] };
    }, s.enterModel),
    async *getStreamedResponse(request) {
      await openStream(request);
      yield { type: "response_started" };
      for (const delta of s.chunks) yield { type: "output_text_delta", delta };
      yield { type: "response_done", response: { id: "r", usage: tokens, output: [answer()] } };
    },
  };
  const agent = new Agent({
    name: "bench",
    instructions: SYSTEM,
    model,
    tools: [tool({ ...TOOL, parameters: toolSchema(z), execute: wrap(s.execute, s.enterTool) })],
  });
  const runner = new Runner({ tracingDisabled: true });

  return {
    run: async () => (await runner.run(agent, PROMPT, { maxTurns: 5000 })).finalOutput,
    async stream(onDelta) {
      const result = await runner.run(agent, PROMPT, { stream: true });
      for await (const delta of result.toTextStream()) onDelta(delta);
      await result.completed;
    },
  };
}
