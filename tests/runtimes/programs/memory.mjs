import { scriptedProvider } from "@thenajs/core/testing";
import { memory } from "@thenajs/memory";
import { memory as inMemory } from "@thenajs/store";
import { createApp } from "./shared.mjs";

// The model learns where to deploy from the fact, and from nowhere else.
const provider = scriptedProvider(({ messages }) => {
  const { role, content, toolName } = messages.at(-1);
  if (role === "user") return { toolCalls: [{ name: "recall", arguments: { query: "deploys" } }] };
  if (toolName === "deploy") return content;
  const [shown, recalled] = [messages[1].content, content].map((text) => /Deploys to (\w+)/.exec(text)?.[1]);
  return { toolCalls: [{ name: "deploy", arguments: { env: (shown && recalled) ?? "nowhere" } }] };
});
const facts = memory({ store: inMemory(), key: () => "ada" });
const app = await createApp([facts], { provider });

export default async () => {
  await facts.add("ada", "Deploys to staging.");
  return app.run({ prompt: "Ship billing." });
};
