import { defineConfig } from "vitest/config";

// Named *.check.ts so that `npm test` leaves them out: they take minutes, and download packages.
export default defineConfig({
  test: {
    include: ["*.check.ts"],
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
