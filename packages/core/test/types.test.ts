import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { calls, results, setup, toolOf } from "./kit.js";
import { connected, gatekeeper, memo, timings, trimmed } from "./types/plugins.js";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const project = fileURLToPath(new URL("types", import.meta.url));

test.each([false, true])(
  "types are inferred, and mistakes do not compile (experimentalDecorators: %s)",
  (legacy) => {
    const args = [tsc, "-p", project, "--experimentalDecorators", `${legacy}`];
    expect(spawnSync(process.execPath, args, { encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
  },
  120_000,
);

test("plugins of a few lines compose", async () => {
  const [close, record] = [vi.fn(), vi.fn()];
  const plugins = [timings(record), gatekeeper, trimmed, memo(), connected(async () => ({ close }))];
  const ship = calls(["ship", { service: " api " }]);
  const tools = [toolOf("ship", ({ service }) => `shipped ${service}`)];
  const { app, run, provider, ends } = await setup({ turns: [ship, ship, "refused", ship, "shipped"], tools, plugins });

  expect(await run()).toBe("refused");
  const admin = run({ data: { role: "admin" } });
  expect(await admin).toBe("shipped");
  await app.dispose();

  expect(results(admin)[0].content).toBe("shipped api");
  expect(provider.requests.map(({ messages }) => messages.length)).toEqual([2, 4, 4, 4, 4]);
  expect(ends("chat").filter(({ data }) => data.cacheHit)).toHaveLength(1);
  expect(record).toHaveBeenCalledWith("tool", expect.any(Number));
  expect(close).toHaveBeenCalledOnce();
});
