import { setTimeout as sleep } from "node:timers/promises";
import type { ChatRequest, Provider } from "@thenajs/core";
import type { Order } from "./orders.js";

interface Reply {
  text: string;
  call?: { name: string; arguments: Record<string, unknown> };
}

const HELP = `I am a **stand-in, not a model**, and I follow a few fixed rules. Try one of these:

- Show my orders
- Where is order 1042?
- Cancel order 1043
- Refund order 1041
- Change my e-mail to me@example.com`;

/** A provider with no model behind it. It picks a tool by the words of the last message, and reports the result. */
export const standIn: Provider = {
  name: "stand-in",
  model: "rules",
  async chat(request) {
    const { text, call } = replyTo(request);
    for (const word of text.split(/(?<= )/)) {
      await sleep(25, undefined, { signal: request.signal });
      request.onToken?.(word);
    }
    const read = request.messages.map(({ content }) => content).join("");
    return {
      assistant: { role: "assistant", content: text, toolCalls: call && [{ id: "", ...call }] },
      finishReason: call ? "tool_calls" : "stop",
      // It has no tokens, so the quota is charged one for every four characters.
      usage: { promptTokens: read.length >> 2, completionTokens: text.length >> 2 },
    };
  },
};

function replyTo({ messages, tools }: ChatRequest): Reply {
  const [asked, last] = messages.slice(-2);
  const called = last?.role === "tool" && asked?.toolCalls?.[0]?.name;
  if (called === "list_orders") return { text: tableOf(JSON.parse(last?.content ?? "")) };
  if (called && !called.startsWith("transfer_to_")) {
    return { text: `${forCustomer(last?.content ?? "")}\n\nIs there anything else that I can help with?` };
  }

  // After a handoff, the last user message is the runtime's own, and has an `agent`.
  const said = messages.findLast(({ role, agent }) => role === "user" && !agent);
  const reply = ruleFor(said?.content ?? "");
  if (!reply.call && said?.attachments?.length)
    return { text: "Thank you for the file. Only a real model can read it." };
  if (!reply.call || tools.some(({ name }) => name === reply.call?.name)) return reply;
  const colleague = reply.call.name === "refund" ? "Billing" : "Triage";
  return { text: `${colleague} can help with that.`, call: { name: `transfer_to_${colleague}`, arguments: {} } };
}

/** The guard words its refusal for a model, which would not repeat it to a customer. Staff's reason follows it. */
const forCustomer = (result: string) =>
  result.replace(/^The call to .*? did not run\./, "That was not approved, so I have changed nothing.");

function ruleFor(prompt: string): Reply {
  // The privacy plugin has replaced the address with a placeholder, and puts it back in the tool's arguments.
  const email = /<email:\w+>/.exec(prompt)?.[0];
  const order = Number(/\b\d{1,9}\b/.exec(prompt)?.[0]);
  const calling = (name: string, args: Record<string, unknown>, text: string) => ({
    text,
    call: { name, arguments: args },
  });
  if (email) return calling("change_email", { email }, "I can change that for you.");
  if (order && /refund/i.test(prompt))
    return calling("refund", { order }, "If that order can be refunded, I will ask our staff.");
  if (order && /cancel/i.test(prompt)) return calling("cancel_order", { order }, "I can cancel it once you confirm.");
  if (order) return calling("track_order", { order }, "Let me find out.");
  if (/order|refund|cancel/i.test(prompt)) return calling("list_orders", {}, "Let me look up your orders.");
  return { text: HELP };
}

function tableOf(orders: Order[]): string {
  const rows = orders.map(({ id, item, price, status }) => `| **${id}** | ${item} | ${price} | ${status} |\n`);
  return `| Order | Item | Price | Status |\n| --- | --- | --- | --- |\n${rows.join("")}\nGive me an order's number to track, cancel or refund it.`;
}
