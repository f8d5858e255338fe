import type { Provider } from "@thenajs/core";

/** No model: it asks for a refund if the prompt names one, else for the orders, then repeats the tool's result. */
export const standIn: Provider = {
  name: "stand-in",
  model: "rules",
  async chat({ messages, onToken }) {
    const { role, content = "" } = messages.at(-1) ?? {};
    if (role === "tool") {
      const answer = `[A stand-in, not a model] ${content}`;
      for (const word of answer.split(/(?<= )/)) onToken?.(word);
      return { assistant: { role: "assistant", content: answer }, finishReason: "stop" };
    }
    const order = /refund (?:order )?#?(\d+)/i.exec(content)?.[1];
    const call = order
      ? { name: "refund", arguments: { order: Number(order) } }
      : { name: "list_orders", arguments: {} };
    return {
      assistant: { role: "assistant", content: "", toolCalls: [{ id: "", ...call }] },
      finishReason: "tool_calls",
    };
  },
};
