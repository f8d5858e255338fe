import type { Provider } from "@thenajs/core";

/**
 * Rests a provider after `restAfter` failures in a row. A provider is known by its identity, not its name: one made for
 * a tenant has that tenant's key and quota, and is forgotten with it.
 */
export function createHealth(restAfter: number, restMs: number) {
  const failing = new WeakMap<Provider, { failures: number; restsUntil: number; onTrial?: boolean }>();
  return {
    /** When a rest is over, one call finds out how the provider is, and the rest goes on for the others. */
    admits(provider: Provider): boolean {
      const record = failing.get(provider);
      if (!record || record.failures < restAfter) return true;
      if (Date.now() < record.restsUntil) return false;
      record.restsUntil = Date.now() + restMs;
      record.onTrial = true;
      return true;
    },
    /** The call never got to the provider, so it is for the next one to find out. */
    notAsked(provider: Provider): void {
      const record = failing.get(provider);
      if (record?.onTrial) failing.set(provider, { failures: record.failures, restsUntil: 0 });
    },
    failed(provider: Provider): void {
      failing.set(provider, { failures: (failing.get(provider)?.failures ?? 0) + 1, restsUntil: Date.now() + restMs });
    },
    answered(provider: Provider): void {
      failing.delete(provider);
    },
  };
}
