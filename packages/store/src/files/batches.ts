import { setImmediate } from "node:timers/promises";

/**
 * Gathers calls, and runs `act` once for them all. A batch starts after the turn of the event loop in which it was
 * opened, and after the batch before it has ended. So a call never shares work that began before it.
 */
export function inBatches<Item, Result>(act: (items: Item[]) => Promise<Result>): (item: Item) => Promise<Result> {
  let open: { items: Item[]; result: Promise<Result> } | undefined;
  let previous: Promise<unknown> | undefined;

  async function run(items: Item[]): Promise<Result> {
    await previous;
    await setImmediate();
    open = undefined;
    return act(items);
  }

  return (item) => {
    if (!open) {
      const items: Item[] = [];
      open = { items, result: run(items) };
      previous = open.result.catch(() => {});
    }
    open.items.push(item);
    return open.result;
  };
}
