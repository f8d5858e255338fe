import { scriptedProvider } from "@thenajs/core/testing";
import { fallback, quota, rateLimit, retry, timeout } from "@thenajs/resilience";
import { memory } from "@thenajs/store";
import { createApp } from "./shared.mjs";

const silent = { name: "silent", model: "m", chat: () => new Promise(() => {}) };
const backup = scriptedProvider(() => ({ content: "Backup.", usage: { promptTokens: 3, completionTokens: 4 } }));
const daily = quota({ key: () => "acme", maxTokens: 1000, period: "day", store: memory() });
const app = await createApp(
  [fallback([backup]), retry({ attempts: 2 }), daily, rateLimit({ requestsPerMinute: 100 }), timeout({ chatMs: 100 })],
  { provider: silent },
);

export default async () => ({
  answer: await app.run({ prompt: "Ship billing." }),
  isCharged: (await daily.usage("acme")).tokens >= 7,
});
