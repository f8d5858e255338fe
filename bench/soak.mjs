// Load and limits. Each part is its own process, under a cap on its heap, and throws if a check fails.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { short } = parseArgs({ options: { short: { type: "boolean" } } }).values;
const PARTS = [
  { name: "many-runs", heapMb: 256, size: short ? 10_000 : 100_000 },
  { name: "at-once", heapMb: 2048, size: short ? 500 : 10_000 },
  { name: "limits", heapMb: 256 },
  { name: "masking", heapMb: 256 },
];

for (const { name, heapMb, size = "" } of PARTS) {
  console.log(`\n## ${name}, with the heap capped at ${heapMb} MB`);
  const file = fileURLToPath(new URL(`soak/${name}.mjs`, import.meta.url));
  execFileSync(process.execPath, ["--expose-gc", `--max-old-space-size=${heapMb}`, file, size], { stdio: "inherit" });
}
