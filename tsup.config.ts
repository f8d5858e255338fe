import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

// Every package builds with this file. Each of its `exports` is an entry: "./testing" is src/testing.ts.
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.keys(exports).filter((name) => !name.endsWith(".json"));

export default defineConfig({
  entry: entries.map((name) => `src/${name === "." ? "index" : name.slice(2)}.ts`),
  format: ["esm", "cjs"],
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  removeNodeProtocol: false,
  // Declarations take most of the time, so `build:js` turns them off. Whatever packs or reads types runs `build`.
  dts: true,
  clean: true,
});
