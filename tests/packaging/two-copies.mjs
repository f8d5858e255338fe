// Runs in a project that has installed core. `import` and `require` load one copy each.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import * as esm from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { z } from "zod";

const cjs = createRequire(import.meta.url)("@thenajs/core");
assert.notEqual(esm.Thena, cjs.Thena);

for (const [one, other] of [
  [esm, cjs],
  [cjs, esm],
]) {
  const errors = Object.keys(one).filter((name) => one[name].prototype instanceof Error);
  assert(errors.includes("ProviderError"));
  for (const name of errors) {
    assert(new one[name]("") instanceof other[name], name);
    assert(!(new Error("") instanceof other[name]), name);
  }

  // An agent and a tool of one copy, run by the other.
  const execute = () => Promise.reject(new one.FatalToolError("Stop."));
  const tools = [one.tool({ name: "fail", description: "Fail.", schema: z.object({}), execute })];
  const provider = scriptedProvider(() => ({ toolCalls: [{ name: "fail" }] }));
  const app = other.Thena.create(one.Agent({ provider, prompt: "Fail.", tools })(class Failer {}));
  await assert.rejects(app.run({ prompt: "Go." }).result, other.FatalToolError);
  await assert.rejects(app.run({ prompt: "Go.", budget: { maxToolCalls: 0 } }).result, one.BudgetExceededError);
  await app.dispose();
}
console.log("recognised");
