// A monthly cost quota for each tenant. This one keeps its totals in memory, so that each run starts afresh.
// Leave out `store` to keep them in files, or pass a Redis or Postgres store to share them between machines.
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { QuotaExceeded, quota } from "@thenajs/resilience";
import { memory } from "@thenajs/store";

const helper = agent({
  name: "Helper",
  provider: scriptedProvider(() => ({ content: "Done.", usage: { costUsd: 0.5 } })),
  prompt: "You help.",
});

const monthly = quota<{ tenant: string }>({
  key: (run) => run.data.tenant,
  maxCostUsd: 1,
  period: "month",
  store: memory(),
});
const app = Thena.create<{ tenant: string }>(helper);
await app.use(monthly);

for (const tenant of ["a", "a", "a", "b"]) {
  try {
    console.log(await app.run({ prompt: "Help.", data: { tenant } }));
  } catch (error) {
    if (!(error instanceof QuotaExceeded)) throw error;
    // A server would answer 429 here, with `error.resetsAt` in Retry-After.
    console.log(`Tenant "${error.key}" has no quota left this month.`);
  }
}

for (const tenant of ["a", "b"]) console.log(`${tenant} spent $${(await monthly.usage(tenant)).costUsd}`);
await app.dispose();
