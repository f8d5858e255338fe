// The app that wrote the fixtures, and that the tests resume them with. It runs on every recorded commit as well as on
// today's source, so it may use only public API. A change to its agents or tools can make the fixtures unresumable.
import { Agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import { z } from "zod";

const TOOL_NAMES = /charge|refund|ship|track|ask_user|transfer_to_Billing/g;
const USAGE = { promptTokens: 100, completionTokens: 10, costUsd: 0.25 };
const schema = z.object({ order: z.number() });

export const PICTURE = { mediaType: "image/png", data: "iVBORw0KGgo=" };

/** The options of `quota()`, less `redis`. One run of "Please charge." spends 220 tokens and $0.50. */
export const QUOTAS = {
  day: { key: (run) => run.data.tenant, period: "day", maxTokens: 440 },
  month: { key: (run) => run.data.tenant, period: "month", maxCostUsd: 20 },
};

/** The options of `chatHandler()`, less `journal`. */
export const CHAT = {
  authorize: (request) => ({ owner: request.headers.get("x-user"), tags: { tenant: "acme" } }),
  canApprove: () => true,
};

/**
 * Calls the tools that the newest request names, one in each reply. Then it answers with that request and every message
 * and result since, so that a run's output shows what the model was told.
 */
function replyTo(messages) {
  const start = messages.findLastIndex(({ role, content }) => role === "user" && content.startsWith("Please"));
  const told = messages.slice(start).filter(({ role }) => role !== "assistant");
  const results = told.filter(({ role }) => role === "tool");
  const name = told[0].content.match(TOOL_NAMES)?.[results.length];
  if (!name) return { content: told.map(({ content }) => content).join(" | ") };
  return { toolCalls: [{ id: `call_${name}`, name, arguments: name.startsWith("transfer") ? {} : { order: 7 } }] };
}

/**
 * `calls` lists each model call and tool run that was really made. `onCall(name)` runs inside each of them, which is
 * where the recorder fails or dies. 69bfd14 can have neither `handoffs` nor `askUser`.
 */
export async function createApp({ journal, plugins = [], handoffs = false, askUser = true, onCall = () => {} }) {
  const calls = [];
  const requests = [];
  async function called(name) {
    calls.push(name);
    await onCall(name);
  }
  const model = (name, reply) =>
    scriptedProvider(async ({ messages }) => {
      requests.push(messages.filter(({ role }) => role !== "system"));
      await called(name);
      return { ...reply(messages), usage: USAGE };
    });
  const orderTool = (name, result, options) =>
    tool({
      name,
      description: "Takes an order.",
      schema,
      ...options,
      async execute({ order }) {
        await called(name);
        return `${result} ${order}.`;
      },
    });

  const tools = [
    orderTool("charge", "Charged"),
    orderTool("refund", "Refunded"),
    orderTool("ship", "Shipped"),
    orderTool("track", "Tracked", { annotations: { idempotent: true } }),
  ];
  if (journal && askUser) tools.push(journal.tool({ name: "ask_user", description: "Asks about an order.", schema }));

  const provider = model("billing model", () => ({ content: "Billing here." }));
  const billing = Agent({ provider, prompt: "Explain invoices." })(class Billing {});
  const desk = { provider: model("model", replyTo), prompt: "Help.", tools, ...(handoffs && { handoffs: [billing] }) };
  const app = Thena.create(Agent(desk)(class Desk {}));
  const approvals = journal ? [journal, guard({ ask: ["refund"], approve: journal.approver })] : [];
  for (const plugin of [...approvals, ...plugins]) await app.use(plugin);
  return { app, calls, requests };
}

/** Calls a chat handler's routes as `owner`, and reads each response to its end. */
export function browser(chat, owner) {
  const request = (path, init) =>
    chat.fetch(
      new Request(new URL(path, "http://localhost"), {
        ...init,
        headers: { "x-user": owner, "content-type": "application/json" },
      }),
    );
  async function read(response) {
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status}: ${text}`);
    return text;
  }
  const post = async (body) => read(await request("/api/chat", { method: "POST", body: JSON.stringify(body) }));
  return {
    request,
    post,
    get: async (path = "") => JSON.parse(await read(await request(`/api/chat${path}`))),
    say: (id, messageId, text, { files = [], edit = false } = {}) =>
      post({
        id,
        messages: [{ id: messageId, role: "user", parts: [{ type: "text", text }, ...files] }],
        ...(edit && { messageId }),
      }),
  };
}
