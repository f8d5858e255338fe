import { expect, test } from "vitest";
import { ask } from "#support/requests";
import { standIn } from "#support/stand-in";
import { everyProvider } from "./providers.js";

test.each(everyProvider)("$name streams each call's arguments under its index and name", async ({ create }) => {
  const calls = [
    { id: "a", name: "weather", json: '{"city":"Lima"}' },
    { id: "b", name: "time", json: '{"zone":"PET"}' },
  ];
  const written = [];
  const { assistant } = await ask(create((await standIn({ calls })).url), {
    onToken() {},
    onToolInput({ index, name, text }) {
      written[index] = { name, text: (written[index]?.text ?? "") + text };
    },
  });
  expect(assistant.toolCalls).toHaveLength(2);
  expect(written).toEqual(calls.map((call) => ({ name: call.name, text: call.json })));
});
