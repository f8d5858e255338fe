// A monthly cost quota for each tenant. A call reserves the most that it can cost, and gives back what it did not
// spend, so calls at the same time cannot pass the quota together.
import { Agent, ProviderError, RunInterrupt, Thena, type ThenaPlugin } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";

interface QuotaOptions {
  monthlyUsd: number;
  /** The most that one call can cost. Make it true with contextWindow() and sampling.maxTokens. */
  reserveUsd: number;
  /** Adds to a counter in one atomic step and gives the sum, as INCRBY does in Redis. */
  add(key: string, microUsd: number): Promise<number>;
}

/** An interrupt, so that tools under way finish, and no retry, fallback or calling tool can swallow it. */
export class QuotaExceeded extends RunInterrupt {
  override name = "QuotaExceeded";
}

const micro = (usd: number) => Math.round(usd * 1e6);

export function tenantQuota({ monthlyUsd, reserveUsd, add }: QuotaOptions): ThenaPlugin<{ tenant: string }> {
  return {
    name: "tenantQuota",
    // Innermost, so that a cache hit is free and each attempt is charged.
    after: ["fallback", "cache", "retry", "rateLimit", "timeout"],
    async chat(inv, next) {
      const { tenant } = inv.run.data;
      if (!tenant) throw new Error("tenantQuota() needs a tenant. Pass data: { tenant } to run().");
      const key = `quota:${new Date().toISOString().slice(0, 7)}:${tenant}`;
      const total = await add(key, micro(reserveUsd));
      let costUsd = 0;
      try {
        if (total > micro(monthlyUsd)) throw new QuotaExceeded(`Tenant "${tenant}" has no quota left this month.`);
        // A call that is cut off from here on may be billed, and reports no cost. It keeps its reserve.
        inv.beforeExecute(() => {
          costUsd = reserveUsd;
        });
        const turn = await next();
        const reported = inv.replaced ? 0 : turn.usage?.costUsd;
        if (reported === undefined) throw new Error(`Provider "${inv.provider.name}" reports no cost. Set "pricing".`);
        costUsd = reported;
        return turn;
      } catch (error) {
        // The server turned the request down.
        if (error instanceof ProviderError && error.status) costUsd = 0;
        throw error;
      } finally {
        await add(key, micro(costUsd) - micro(reserveUsd));
      }
    },
  };
}

// Try it: one tenant starts three runs at once, with room for two reserves.

const counters = new Map<string, number>();
async function add(key: string, amount: number) {
  const sum = (counters.get(key) ?? 0) + amount;
  counters.set(key, sum);
  return sum;
}

@Agent({ provider: scriptedProvider(() => ({ content: "Done.", usage: { costUsd: 0.4 } })), prompt: "You help." })
class Helper {}

const app = Thena.create<{ tenant: string }>(Helper);
await app.use(tenantQuota({ monthlyUsd: 1, reserveUsd: 0.5, add }));
const runs = ["a", "a", "a", "b"].map((tenant) => app.run({ prompt: "Help.", data: { tenant } }).catch(String));
console.log((await Promise.all(runs)).join("\n"));
await app.dispose();

for (const [key, spent] of counters) console.log(`${key.split(":")[2]} spent $${spent / 1e6}`);
