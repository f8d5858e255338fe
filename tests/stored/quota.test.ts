import { QuotaExceeded, quota } from "@thenajs/resilience";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasRedis } from "../support/redis.js";
import { createApp, QUOTAS } from "./app.mjs";
import { copyFixture } from "./open.js";
import { RECORDED_AT } from "./snapshot.mjs";

describe.skipIf(!hasRedis)("the quota totals that 6b0c833 stored in Redis", () => {
  async function open() {
    const { redis } = await copyFixture("6b0c833/quota-redis");
    // A total counts only in its own day or month.
    vi.setSystemTime(RECORDED_AT + 3_600_000);
    onTestFinished(() => void vi.useRealTimers());
    const [day, month] = [quota({ ...QUOTAS.day, redis }), quota({ ...QUOTAS.month, redis })];
    const { app, calls } = await createApp({ plugins: [day, month] });
    onTestFinished(() => app.dispose());
    const charge = (tenant: string) => app.run({ prompt: "Please charge.", data: { tenant } });
    return { day, month, calls, charge };
  }

  test("are read for each tenant and period", async () => {
    const { day, month } = await open();
    expect(await day.usage("acme")).toEqual({ tokens: 440, costUsd: 1, resetsAt: new Date("2025-06-16") });
    expect(await month.usage("acme")).toEqual({ tokens: 440, costUsd: 1, resetsAt: new Date("2025-07-01") });
    expect(await day.usage("globex")).toMatchObject({ tokens: 220, costUsd: 0.5 });
    expect(await month.usage("globex")).toMatchObject({ tokens: 220, costUsd: 0.5 });
  });

  test("stop a tenant that has reached its cap", async () => {
    const { charge, calls } = await open();
    await expect(charge("acme")).rejects.toThrow(QuotaExceeded);
    expect(calls).toEqual([]);
  });

  test("grow with new calls", async () => {
    const { charge, day, month } = await open();
    await charge("globex");
    expect(await day.usage("globex")).toMatchObject({ tokens: 440, costUsd: 1 });
    expect(await month.usage("globex")).toMatchObject({ tokens: 440, costUsd: 1 });
  });
});
