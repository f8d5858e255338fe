// Builds conversations out of any mix of files, tool results, agents and providers. Whatever happened in a turn, a plain
// message after it must be answered, by any provider.
import { agent, Thena, tool, workflow } from "@thenajs/core";
import { expect, test } from "vitest";
import { z } from "zod";
import { standIn } from "#support/stand-in";
import { CORRUPT_IMAGE, OVERLONG, RUDE } from "#support/wire/refusals";
import { everyProvider, PROVIDERS } from "./providers.js";

const TURNS = 6;
const SEEDS_PER_PROVIDER = 4;

const behindGateway = (model: string) => ({
  name: `a gateway's ${model}`,
  create: (url: string) => PROVIDERS["openai, Chat Completions"](url, { model }),
});
const EVERY = [...everyProvider, ...["house-1", "house-2", "house-3"].map(behindGateway)];

const file = (mediaType: string, bytes: string) => ({
  mediaType,
  data: Buffer.from(bytes, "latin1").toString("base64"),
});
const FILES = [
  file("image/png", "a photo"),
  file("image/heic", "a photo from a phone"),
  file("application/pdf", "%PDF-"),
  file("audio/wav", "RIFF"),
  file("application/zip", "PK\x03\x04\0"),
  file("application/octet-stream", "# Notes"),
  file("text/csv", "Besan\xe7on"),
  file("text/plain", ""),
  file("text/plain", RUDE),
  { mediaType: "image/png", url: "no address" },
  CORRUPT_IMAGE,
];
const TEXTS = ["Hi.", "Hi.", "Hi.", "Hi.", " ", "Half a pair: \ud83d", RUDE, OVERLONG.repeat(2)];

function randomFrom(seed: number) {
  let state = seed * 7919 + 1;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <Item>(items: Item[]) => items[below(items.length)]!;
  const some = <Item>(make: () => Item) => Array.from({ length: below(3) }, make);
  return { below, pick, some };
}

const cases = EVERY.flatMap((last, index) =>
  Array.from({ length: SEEDS_PER_PROVIDER }, (_, offset) => ({ ...last, seed: index * SEEDS_PER_PROVIDER + offset })),
);

test.each(cases)("$name answers a plain message after any turn (seed $seed)", async ({ create, seed }) => {
  const { below, pick, some } = randomFrom(seed);
  const { url, script } = await standIn();
  const files = () => some(() => ({ ...pick(FILES) }));
  const look = tool({
    name: "look",
    description: "",
    schema: z.object({ "filter[state]": z.email().optional() }),
    execute: () => ({ content: pick(TEXTS), attachments: files(), isError: below(3) === 0 }),
  });
  let ids = 0;
  const call = () => ({ id: `${pick(["call_", "toolu_", "functions.look:"])}${ids++}`, name: "look", json: "{}" });
  const calling = () => ({ reasoning: pick(["", "Hmm."]), calls: [call(), ...some(call)] });
  const fine = { text: ["Fine."] };

  let state: any;
  async function turn(providers, answers, input) {
    script.splice(0, Infinity, ...answers);
    const names = pick([["Ann"], ["Bob"], ["Ann", "Bob"]]);
    const steps = names.map((name) => agent({ name, provider: providers()(url), prompt: "Help.", tools: [look] }));
    const run = Thena.create(workflow({ name: "Desk", steps })).run({ ...input, state });
    if (below(2)) run.onToken(() => {});
    const outcome = await run.catch((error) => error);
    state = JSON.parse(JSON.stringify(run.state));
    return outcome;
  }

  for (let count = 0; count < TURNS; count++) {
    const answers = [...some(calling), fine, ...some(calling), fine];
    const outcome = await turn(() => pick(EVERY).create, answers, { prompt: pick(TEXTS), attachments: files() });
    if (outcome !== "Fine.")
      expect(outcome.code, outcome.message).toMatch(/unreadable_file|content_filter|context_overflow/);
    expect(String(await turn(() => create, [fine, fine], { prompt: "Hello?" }))).toBe("Fine.");
  }
});
