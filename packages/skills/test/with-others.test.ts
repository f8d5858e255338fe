import { cache } from "@thenajs/cache";
import { codeMode } from "@thenajs/code-mode";
import { agent, contextWindow, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/memory";
import { pagedResults, toolSearch } from "@thenajs/on-demand";
import { privacy } from "@thenajs/privacy";
import { memory as inMemory } from "@thenajs/store";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { skills } from "../src/index.js";
import { appOf, call, folderWith, skillMd, write } from "./harness.js";

const pay = tool({ name: "pay", description: "Pays.", schema: z.object({}), execute: () => "Paid." });

test.for(["before", "after"])("added %s codeMode on every tool, a skill and its files are read", async (place) => {
  const own = skills({ dir: folderWith({ "pdf/SKILL.md": skillMd("pdf"), "pdf/a.md": "Fold it." }) });
  const args = { name: "pdf", path: "a.md" };
  const read =
    place === "before"
      ? call("run_code", { code: `return tools.read_skill_file(${JSON.stringify(args)});` })
      : call("read_skill_file", args);
  const provider = scriptedProvider([call("load_skill", { name: "pdf" }), read, "Done."]);
  const scripts = codeMode({ tools: ["*"] });
  await (await appOf(provider, place === "before" ? [own, scripts] : [scripts, own], [pay])).run({ prompt: "Go." });
  expect(provider.requests[0].tools.map(({ name }) => name)).toContain("load_skill");
  expect(provider.requests[1].messages.at(-1).content).toContain("Do pdf.");
  expect(provider.requests[2].messages.at(-1).content).toContain("Fold it.");
});

test("a loaded skill lasts through a handoff, a pause in which it changes, and later turns", async () => {
  const body = `Write to desk@example.com. ${"Be brief. ".repeat(200)}The end.`;
  const dir = folderWith({ "pdf/SKILL.md": skillMd("pdf", body) });
  const first = [call("load_skill", { name: "pdf" }), call("transfer_to_Till"), call("pay")];
  const provider = scriptedProvider(() => first.shift() ?? "Words. ".repeat(100));
  const till = agent({ name: "Till", description: "Pays.", provider, prompt: "Pay.", tools: [pay] });
  const app = Thena.create(agent({ name: "Desk", provider, prompt: "Help.", handoffs: [till] }));
  onTestFinished(() => app.dispose());
  const journal = durable({ store: inMemory() });
  const facts = memory({ store: journal.store, key: () => "ada" });
  for (const plugin of [
    journal,
    guard({ ask: ["pay"], approve: journal.approver }),
    toolSearch({ always: ["pay"] }),
    skills({ dir }),
    pagedResults({ maxChars: 1000 }),
    facts,
    contextWindow({ maxChars: 4000 }),
    privacy({ secret: "a secret that is long enough for a test" }),
    cache(),
  ])
    await app.use(plugin);

  await expect(app.run({ prompt: "Go.", runId: "r" })).rejects.toThrow(RunPaused);
  write(dir, { "pdf/SKILL.md": "---\ndescription: Changed.\n---\nNew.", "csv/SKILL.md": skillMd("csv") });
  await journal.answer((await journal.pending())[0].id, { approved: true });
  let run = app.run({ prompt: "Go.", runId: "r" });
  await run;
  for (let n = 0; n < 8; n++) {
    await facts.add("ada", `Fact ${n}.`);
    run = app.run({ prompt: `Turn ${n}.`, state: JSON.parse(JSON.stringify(run.state)) });
    await run;
  }
  const sent = provider.requests.map(({ messages }) => JSON.stringify(messages));
  for (const text of sent.slice(1)) expect(text).toMatch(/Write to <email:\w+>\. (Be brief\. ){200}The end/);
  expect(sent.at(-1)).toContain("Fact 7.");
  expect(sent.at(-1)).not.toContain("Turn 0.");
});
