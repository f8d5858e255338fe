import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";
import { defaultExclude, defineConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url));

// Every package tests with this file, against the source of the others.
export default defineConfig({
  resolve: {
    alias: [
      { find: /^@thenajs\/([\w-]+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@thenajs\/([\w-]+)\/([\w-]+)$/, replacement: `${root}packages/$1/src/$2.ts` },
      { find: /^#support\/(.+)$/, replacement: `${root}tests/support/$1.ts` },
    ],
  },
  plugins: [
    {
      // Vite leaves standard decorators and `await using` as they are, and Node 20 cannot parse them.
      name: "lower-syntax",
      enforce: "pre",
      transform: (code, id) =>
        id.endsWith(".ts")
          ? transform(code, { loader: "ts", target: "es2022", sourcemap: true, sourcefile: id })
          : undefined,
    },
  ],
  test: {
    // A template's tests are for the project that is made from it.
    exclude: [...defaultExclude, "**/templates/**", ".tools/**", ".scratch/**"],
    // Vitest keeps one core for itself, which on two cores would run the files one at a time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
