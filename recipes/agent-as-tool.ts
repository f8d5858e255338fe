// One agent as another's tool. ctx.runWorkflow gives it a history of its own, and keeps it under the caller's plugins,
// signal and budget. A second app.run() inside the tool would escape that run's signal and budget.
import { Agent, BudgetExceededError, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { z } from "zod";

const lookUp = tool({
  name: "look_up",
  description: "Read the atlas.",
  schema: z.object({ topic: z.string() }),
  annotations: { readOnly: true },
  execute: ({ topic }) => (topic === "Peru" ? "The capital is Lima." : "No entry."),
});
const researching = scriptedProvider(({ messages }) => {
  const last = messages.at(-1)?.content ?? "";
  return last.includes("capital") ? last : { toolCalls: [{ name: "look_up", arguments: { topic: last } }] };
});

@Agent({ provider: researching, prompt: "Research one topic, and answer in a sentence.", tools: [lookUp] })
class Researcher {}

const research = tool({
  name: "research",
  description: "Have one topic researched. The researcher sees nothing but the topic.",
  schema: z.object({ topic: z.string().min(1) }),
  // True only while all of the researcher's own tools are.
  annotations: { readOnly: true },
  async execute({ topic }, ctx) {
    try {
      return await ctx.runWorkflow(Researcher, { prompt: topic, budget: { maxChatCalls: 3 } });
    } catch (error) {
      if (!(error instanceof BudgetExceededError)) throw error;
      // The nested run's budget ends it alone. If it was the caller's that ran out, the whole run ends all the same.
      return { content: `Nothing was found on ${topic} in time.`, isError: true };
    }
  },
});

// Try it: two topics at once, and the researcher goes round in circles on one.

const leading = scriptedProvider([
  { toolCalls: ["Peru", "Atlantis"].map((topic) => ({ name: "research", arguments: { topic } })) },
  ({ messages }) => messages.flatMap(({ role, content }) => (role === "tool" ? content : [])).join(" "),
]);

@Agent({ provider: leading, prompt: "Hand each topic to research, then sum up.", tools: [research] })
class Lead {}

const app = Thena.create(Lead);
const run = app.run({ prompt: "Tell me about Peru and Atlantis.", budget: { maxChatCalls: 20 } });
console.log(await run);
console.log(`${run.usage.chatCalls} model calls in all`);
await app.dispose();
