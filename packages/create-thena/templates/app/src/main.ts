import { messageOf } from "@thenajs/core";
import { openai } from "@thenajs/openai";
import { createApp } from "./app.js";

const app = await createApp(openai({ model: process.env.MODEL || "gpt-5-mini" }));
const prompt = process.argv.slice(2).join(" ") || "Ship billing.";

try {
  console.log(await app.run({ prompt, log: true, budget: { maxChatCalls: 10 } }));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  await app.dispose();
}
