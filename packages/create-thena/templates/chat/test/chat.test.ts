import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Chat } from "@ai-sdk/react";
import { answered, type ChatMessage, transport } from "@thenajs/chat/client";
import { durable } from "@thenajs/durable";
import { expect, onTestFinished, test } from "vitest";
import { createChat } from "../src/chat.js";
import { scriptedModel } from "../src/scripted-model.js";

/** Asks to cancel an order and answers the approval, with the client that `useChat` has inside. Gives the reply. */
async function cancelAnOrder(approved: boolean) {
  const dir = mkdtempSync(join(tmpdir(), "chat-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const { app, chat } = await createChat(scriptedModel, durable({ dir }));
  onTestFinished(() => app.dispose());
  const client = new Chat<ChatMessage>({
    transport: transport({
      api: "http://localhost/api/chat",
      fetch: (url, init) => chat.fetch(new Request(url, init)),
    }),
    sendAutomaticallyWhen: answered,
  });

  await client.sendMessage({ text: "Cancel order 7" });
  for (const { id } of client.lastMessage?.metadata?.questions ?? []) {
    await client.addToolApprovalResponse({ id, approved });
  }
  await expect.poll(() => client.lastMessage?.metadata?.status, { timeout: 4000 }).toBe("done");
  return client.lastMessage?.parts.at(-1);
}

test("an order is cancelled once the user approves", async () => {
  expect(await cancelAnOrder(true)).toMatchObject({ text: "Done. Order 7 is cancelled." });
});

test("an order stays if the user denies", async () => {
  expect(await cancelAnOrder(false)).toMatchObject({ text: "I have left the order as it is." });
});
