import { reasonOf } from "../deadline.js";
import type { Store } from "../store.js";
import { LISTING_RULES } from "./listings.js";
import { LOG_RULES } from "./logs.js";
import { RIVAL_RULES } from "./rivals.js";

/**
 * Checks a store against the contract, under any test runner. It rejects with a list of the rules that are broken.
 * `factory` makes an empty store, once for each rule, and each store is closed after its rule.
 *
 * @example
 * test("my store keeps the contract", () => checkStore(() => myStore(newDatabase())), 60_000);
 */
export async function checkStore(factory: () => Store | Promise<Store>): Promise<void> {
  const broken: Error[] = [];
  for (const [rule, check] of Object.entries({ ...LOG_RULES, ...LISTING_RULES, ...RIVAL_RULES })) {
    const store = await factory();
    try {
      await check(store).finally(() => store.close());
    } catch (cause) {
      broken.push(new Error(`${rule}: ${reasonOf(cause).slice(0, 600)}`, { cause }));
    }
  }
  if (broken.length === 0) return;
  const list = broken.map(({ message }) => `\n- ${message.replaceAll("\n", "\n  ")}`).join("");
  throw new AggregateError(broken, `The store breaks ${broken.length} rule(s):${list}`);
}
