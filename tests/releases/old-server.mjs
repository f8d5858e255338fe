// Stays alive on an old release, and does what its parent asks. The tool "ship" runs until "finishShipping".
import { chatHandler } from "@thenajs/chat";
import { durable } from "@thenajs/durable";
import { browser, CHAT, createApp } from "./app.mjs";

const journal = durable(JSON.parse(process.argv[2]));
let finishShipping;
const onCall = (name) => name === "ship" && new Promise((resolve) => (finishShipping = resolve));
const { app, calls } = await createApp({ journal, onCall });
const ada = browser(chatHandler(app, { journal, ...CHAT, onError() {} }), "ada");

const actions = {
  run: async (runId, prompt) => await app.run({ runId, prompt }),
  pending: (runId) => journal.pending(runId),
  answer: (id, decision) => journal.answer(id, decision),
  say: ada.say,
  get: ada.get,
  calls: () => calls,
  finishShipping: () => finishShipping(),
};

process.on("message", async ({ id, action, args }) => {
  try {
    process.send({ id, result: await actions[action](...args) });
  } catch (error) {
    process.send({ id, error: error.message });
  }
});
process.on("disconnect", () => process.exit());
