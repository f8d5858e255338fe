import { expect, test } from "vitest";
import { ask, resultsOf, user, weatherSpec } from "#support/requests";
import { standIn } from "#support/stand-in";
import { everyProvider, oslo, PROVIDERS, paris } from "./providers.js";

const pairs = everyProvider.flatMap((from) =>
  everyProvider.filter((to) => to !== from).map((to) => [from.name, to.name, from, to] as const),
);

async function handOver(first, second) {
  const { url, requests } = await standIn(
    { reasoning: "Private thoughts.", text: ["Let me look."], calls: [paris, oslo] },
    { text: ["Sunny."] },
  );
  const { assistant } = await ask(first(url), { tools: [weatherSpec] });
  const turn = await ask(second(url), {
    tools: [weatherSpec],
    messages: [user("Hi"), assistant, ...resultsOf(assistant)],
  });
  expect(turn.assistant.content).toBe("Sunny.");
  return JSON.stringify(requests[1]!.body);
}

test.each(pairs)(
  "a turn begun on %s goes on with %s, without the first one's reasoning",
  async (_from, _to, from, to) => {
    const sent = await handOver(from.create, to.create);
    expect(sent).toMatch(/Let me look\..*Paris.*Oslo.*sunny.*sunny/);
    expect(sent).not.toMatch(/Private thoughts|sealed|signature/);
  },
);

test("another model of the same provider is not sent the first one's reasoning", async () => {
  const sent = await handOver(PROVIDERS.anthropic, (url: string) =>
    PROVIDERS.anthropic(url, { model: "claude-haiku-4-5" }),
  );
  expect(sent).not.toContain("Private thoughts");
});

test.each([null, "text", 7, { version: 2 }, { version: 1, parts: 3 }])(
  "a stranger's providerData is ignored: %j",
  async (providerData) => {
    const { url, requests } = await standIn({ text: ["Fine."] });
    await ask(PROVIDERS.anthropic(url), {
      messages: [user("Hi"), { role: "assistant", content: "Hello.", providerData }, user("Well?")],
    });
    expect(requests[0]!.body.messages[1].content).toEqual([{ type: "text", text: "Hello." }]);
  },
);
