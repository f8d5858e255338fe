// Drives a run whose first tool says "holding", then waits for a line on stdin. Its second tool says "acted".
import { once } from "node:events";
import { Agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { optionsFrom } from "../../../../tests/support/store-options.js";
import { anyArguments } from "./schema.js";

const { store, filler = 0 } = JSON.parse(process.argv[2]);

async function hold() {
  console.log("holding");
  await once(process.stdin, "data");
  return "held".padEnd(filler, ".");
}

const tools = [
  tool({ name: "hold", description: "", schema: anyArguments, annotations: { readOnly: true }, execute: hold }),
  tool({ name: "act", description: "", schema: anyArguments, execute: () => console.log("acted") }),
];
const provider = scriptedProvider(({ messages }) => {
  const next = tools[messages.filter(({ role }) => role === "tool").length];
  return next ? { toolCalls: [{ name: next.name }] } : "done";
});

const app = Thena.create(Agent({ name: "A", provider, prompt: "Work.", tools })(class {}));
const journal = durable(optionsFrom(store));
await app.use(journal);
console.log(await app.run({ runId: "r1", prompt: "Go." }).catch((error) => `${error.name}: ${error.message}`));
await app.dispose();
await journal.store.close();
process.stdin.destroy();
