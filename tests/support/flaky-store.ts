import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "@thenajs/store";

/** A store behind a bad network. A call may stall, be lost, lose its reply, or fail and still arrive later. */
export function flaky(store: Store, seed: number): Store {
  let state = seed;
  let failuresInARow = 0;
  const draw = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const late = new Set<Promise<unknown>>();

  const overBadNetwork =
    (name) =>
    async (...args) => {
      const call = () => store[name](...args);
      // A longer outage would fail the run, which is another test.
      const lot = failuresInARow < 2 ? draw() : 1;
      if (lot >= 0.15) {
        if (lot < 0.25) await sleep(draw() * 10);
        const result = await call();
        if (lot >= 0.25 && lot < 0.3) await sleep(draw() * 10);
        failuresInARow = 0;
        return result;
      }
      failuresInARow++;
      if (lot < 0.07) await call();
      else if (lot < 0.11) {
        const arriving = sleep(draw() * 20)
          .then(call)
          .catch(() => {})
          .finally(() => late.delete(arriving));
        late.add(arriving);
      }
      throw new Error("The connection was reset");
    };

  return {
    read: overBadNetwork("read"),
    write: overBadNetwork("write"),
    remove: overBadNetwork("remove"),
    list: overBadNetwork("list"),
    now: overBadNetwork("now"),
    close: () => Promise.all(late).then(() => store.close()),
  };
}
