import { chatHandler } from "@thenajs/chat";
import { agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { tempDir } from "../../packages/chat/test/desk.js";

export const calls = (name: string) => ({ toolCalls: [{ name, arguments: {} }] });
export const newJournal = () => durable({ dir: tempDir() });

/** What the model was last given, less the system's prompt. */
export const heardBy = ({ requests }) =>
  requests
    .at(-1)
    .messages.filter(({ role, content }) => role !== "system" && content)
    .map(({ content }) => content);

/** A script's function may stream the start of its reply. `scriptedProvider` would then stream that again. */
const streamingOnce = (scripted) => ({
  ...scripted,
  async chat(request) {
    let streamed = 0;
    const begin = (text: string) => {
      streamed = text.length;
      request.onToken(text);
    };
    const turn = await scripted.chat({ ...request, onToken: undefined, begin });
    request.onToken(turn.assistant.content.slice(streamed));
    return turn;
  },
});

/** A handler whose `refund` needs the user's approval, and whose `page_title` runs in the browser. */
export async function desk(replies, { tools: given = undefined } = {}) {
  const provider = streamingOnce(scriptedProvider(replies));
  const journal = newJournal();
  const refunds: string[] = [];
  const schema = z.object({});
  const refund = tool({
    name: "refund",
    description: "Refunds.",
    schema,
    execute: () => `Refund ${refunds.push("paid")} is paid.`,
  });
  const tools = given ?? [refund, journal.tool({ name: "page_title", description: "Reads it.", schema })];
  const app = Thena.create(agent({ name: "Desk", provider, prompt: "Help.", tools }));
  await app.use(journal);
  await app.use(guard({ ask: given ? [] : ["refund"], approve: journal.approver }));
  onTestFinished(() => app.dispose({ drainMs: 0 }));
  const chat = chatHandler(app, { journal, authorize: () => ({ owner: "ann" }), canApprove: () => true });
  return {
    chat,
    refunds,
    provider,
    heard: () => heardBy(provider),
    status: async () => (await chat.threads.get("ann", "t"))?.status,
  };
}
