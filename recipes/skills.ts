// Agent Skills: the model sees a line for each folder in skills/, and loads the instructions that a task needs.
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { skills } from "@thenajs/skills";

const provider = scriptedProvider(({ messages }) => {
  const result = messages.findLast(({ role }) => role === "tool");
  if (!result) return { toolCalls: [{ name: "load_skill", arguments: { name: "refunds" } }] };
  if (result.toolName === "read_skill_file") return result.content.trim();
  const path = result.content.match(/references\/\w+\.md/)?.[0];
  return { toolCalls: [{ name: "read_skill_file", arguments: { name: "refunds", path } }] };
});

const app = Thena.create(agent({ name: "Support", provider, prompt: "You help the customers of a shop." }));
// A URL finds the folder beside this file, wherever the program is started.
await app.use(skills({ dir: new URL("skills", import.meta.url) }));

// Try it: change skills/refunds/references/periods.md, and the answer changes.

console.log(await app.run({ prompt: "Can I return these shoes?" }));
await app.dispose();
