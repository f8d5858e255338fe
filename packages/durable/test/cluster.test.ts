import { durable } from "@thenajs/durable";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "#support/programs";
import { hasRedis, startRedis } from "#support/redis";
import { appWith, flow } from "./setup.js";

test.skipIf(!hasRedis)("on a Redis cluster, durable() works with a hash tag, and asks for one", async () => {
  const server = await startRedis("--cluster-enabled", "yes", "--cluster-port", `${await freePort()}`);
  onTestFinished(server.stop);
  const redis = new Redis(server.url);
  onTestFinished(() => redis.disconnect());
  await redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
  await vi.waitUntil(async () => (await redis.cluster("INFO")).includes("cluster_state:ok"), 20_000);
  const drive = async (journal) => {
    const app = await appWith(
      flow(() => "done"),
      journal,
    );
    return app.run({ runId: "r1", prompt: "Go." });
  };

  await expect(drive(durable({ redis }))).rejects.toThrow("needs a hash tag");
  await expect(durable({ redis }).runs()).rejects.toThrow("needs a hash tag");

  const journal = durable({ redis, prefix: "{thena}" });
  expect([await drive(journal), await journal.runs()]).toMatchObject(["done", [{ status: "done" }]]);
  await journal.forget("r1");
  expect(await journal.runs()).toEqual([]);
});
