// An output guardrail: checks each reply before anyone sees it. A reply that passes is streamed whole, as one token.
import { agent, Thena, type ThenaPlugin } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";

/**
 * Decides whether a reply may be shown, such as by a moderation service. If it throws, the run fails and shows nothing.
 */
type Check = (text: string, signal: AbortSignal) => boolean | Promise<boolean>;

export function checkReply(isFit: Check, replacement: string): ThenaPlugin {
  return {
    name: "checkReply",
    // Run outside cache(), so that cached replies are checked too, by the current rules.
    before: ["cache"],
    async chat(inv, next) {
      inv.onToken = undefined;
      inv.onReasoning = undefined;
      const turn = await next();
      // Text that comes with tool calls also reaches the stream, so check every turn and not just the final answer.
      const text = [turn.assistant.reasoning, turn.assistant.content].filter(Boolean).join("\n");
      if (!text || (await isFit(text, inv.signal))) return turn;

      inv.meta({ withheld: true });
      // Build a new message instead of editing the rejected one. The rejected message's tool calls must not run, and
      // its `reasoning` and `providerData` may repeat the text.
      return {
        assistant: { role: "assistant", content: replacement },
        usage: turn.usage,
        finishReason: "content_filter",
      };
    },
  };
}

// Try it: the second reply promises a return, and is withheld.

const provider = scriptedProvider(["Index funds spread the risk.", "This fund is guaranteed to double."]);

const adviser = agent({ name: "Adviser", provider, prompt: "You explain investments." });

const app = Thena.create(adviser);
await app.use(checkReply((text) => !/guaranteed/i.test(text), "I cannot advise on that."));
for (const prompt of ["What is an index fund?", "What will make me rich?"]) {
  const run = app.run({ prompt });
  for await (const text of run.textStream) console.log(`streamed: ${text}`);
  console.log(`finishReason: ${run.finishReason}`);
}
await app.dispose();
