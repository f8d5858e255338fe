import { scriptedProvider } from "@thenajs/core/testing";
import { expect, test } from "vitest";
import { createApp } from "../src/app.js";

/** What the model is told when it asks for a deploy. */
async function deployTo(env: string) {
  const provider = scriptedProvider([
    { toolCalls: [{ name: "deploy", arguments: { service: "billing", env } }] },
    "Done.",
  ]);
  const app = await createApp(provider);
  await app.run({ prompt: "Ship billing." });
  await app.dispose();
  return provider.requests[1]?.messages.at(-1)?.content;
}

test("it ships to staging", async () => {
  expect(await deployTo("staging")).toBe("billing is live on staging.");
});

test("production is refused", async () => {
  expect(await deployTo("production")).toContain("Use staging.");
});
