// How well `toolSearch` ranks, as nDCG@5, through a run whose model searches once for each query.
// Usage: node bench/tool-search.mjs <tools.json> <queries.jsonl>
// The first file maps each tool's name to its description. Each line of the second is [query, the right tool].
import { readFileSync } from "node:fs";
import { z } from "zod";
import { agent, Thena, tool } from "../packages/core/dist/index.js";
import { toolSearch } from "../packages/on-demand/dist/index.js";

const [toolsFile, queriesFile] = process.argv.slice(2);
if (!queriesFile) throw new Error("Usage: node bench/tool-search.mjs <tools.json> <queries.jsonl>");
const textOf = (file) => new TextDecoder().decode(readFileSync(file));
const legal = (name) => name.replace(/[^\w-]/g, "_");

const tools = Object.entries(JSON.parse(textOf(toolsFile))).map(([name, description]) =>
  tool({ name: legal(name), description, schema: z.object({}), execute() {} }),
);
async function chat({ messages }) {
  const { role, content } = messages.at(-1);
  const search = { id: "1", name: "search_tools", arguments: { query: content.slice(0, 500) } };
  return {
    assistant: { role: "assistant", content: "", ...(role === "tool" ? { content } : { toolCalls: [search] }) },
  };
}
const provider = { name: "searcher", model: "searcher", chat };
const app = await Thena.create(agent({ name: "Finder", provider, prompt: "Search.", tools })).use(toolSearch());

const gains = [];
for (const line of textOf(queriesFile)
  .split("\n")
  .filter((text) => text.trim())) {
  const [prompt, right] = JSON.parse(line);
  const rank = ((await app.run({ prompt })).match(/(?<=^- ).+/gm) ?? []).indexOf(legal(right));
  gains.push(rank < 0 ? 0 : 1 / Math.log2(rank + 2));
}
const mean = gains.reduce((sum, gain) => sum + gain, 0) / gains.length;
console.log(`${tools.length} tools, ${gains.length} queries: nDCG@5 ${mean.toFixed(3)}`);
