// A streaming guardrail: checks a reply sentence by sentence, so the user reads the first while the model writes the rest.
// It does not check tool calls. To withhold a whole reply, see check-reply.ts.
import { agent, Thena, type ThenaPlugin } from "@thenajs/core";
import { filterText } from "@thenajs/core/plugin";
import { scriptedProvider } from "@thenajs/core/testing";

/** Decides whether a sentence may be shown, such as by a moderation service. If it throws, the run fails. */
type Check = (sentence: string, signal: AbortSignal) => boolean | Promise<boolean>;

const SENTENCE_END = /(?:[.!?]\s|[\n。！？])$/;

/** Joins pieces that are cut anywhere into whole sentences, each with the space that ends it. */
async function* sentences(pieces: AsyncIterable<string>) {
  let sentence = "";
  let last = "";
  for await (const piece of pieces) {
    for (const character of piece) {
      sentence += character;
      if (SENTENCE_END.test(last + character)) {
        yield sentence;
        sentence = "";
      }
      last = character;
    }
  }
  if (sentence) yield sentence;
}

export function moderateStream(isFit: Check): ThenaPlugin {
  return {
    name: "moderateStream",
    // Run outside cache(), so that cached replies are checked too, by the current rules.
    before: ["cache"],
    async chat(inv, next) {
      const turn = await filterText(inv, next, async function* (pieces) {
        for await (const sentence of sentences(pieces)) {
          // To end the reply at the first unfit sentence, and stop the model, `return` here.
          yield !sentence.trim() || (await isFit(sentence, inv.signal)) ? sentence : "[removed] ";
        }
      });
      // A page may show the reasoning too. It comes whole, and is kept or dropped whole.
      const { reasoning, ...assistant } = turn.assistant;
      return !reasoning || (await isFit(reasoning, inv.signal)) ? turn : { ...turn, assistant };
    },
  };
}

// Try it: the second sentence promises a return, and is in neither the stream nor the stored reply.

const provider = scriptedProvider(["Funds spread the risk. This one is guaranteed to double. Fees are 0.2% a year."]);

const adviser = agent({ name: "Adviser", provider, prompt: "You explain investments." });

const app = Thena.create(adviser);
await app.use(moderateStream((sentence) => !/guaranteed/i.test(sentence)));
const run = app.run({ prompt: "What is an index fund?" });
for await (const text of run.textStream) console.log(`streamed: ${text.trim()}`);
console.log(`stored: ${await run}`);
await app.dispose();
