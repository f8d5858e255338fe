// Long-term memory: a fact from one conversation reaches the same user's next one, until it is erased.
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { memory } from "@thenajs/memory";
import { memory as inMemory } from "@thenajs/store";

// Use files(), Redis or Postgres for facts that outlive the process.
const facts = memory<{ userId: string }>({ store: inMemory(), key: (run) => run.data.userId });

// Try it: this model keeps what it is told, and cooks by what it finds in its request.

const provider = scriptedProvider(({ messages }) => {
  const last = messages.at(-1);
  if (last?.role === "tool") return "I will keep that in mind.";
  if (last?.content === "I am a vegetarian.") {
    return { toolCalls: [{ name: "remember", arguments: { fact: "Eats no meat." } }] };
  }
  return messages.some(({ content }) => content.includes("Eats no meat.")) ? "Lentil soup." : "Roast chicken.";
});

const app = Thena.create(agent({ name: "Cook", provider, prompt: "You suggest recipes." }));
await app.use(facts);

async function say(userId: string, prompt: string) {
  console.log(`to ${userId}: ${await app.run({ prompt, data: { userId } })}`);
}

await say("ada", "I am a vegetarian.");
await say("ada", "What shall I cook?");
await say("bob", "What shall I cook?");
for (const { text } of await facts.list("ada")) console.log(`erasing: ${text}`);
await facts.erase("ada");
await say("ada", "What shall I cook?");
await app.dispose();
