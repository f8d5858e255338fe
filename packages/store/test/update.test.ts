import { memory, type Store, update } from "@thenajs/store";
import { expect, test } from "vitest";
import { linesOf, put } from "./logs.js";

/** A store whose first write lands and then fails, after `meanwhile`. */
function losingReply(store: Store, meanwhile?: () => Promise<unknown>): Store {
  let isFirst = true;
  return {
    ...store,
    async write(key, change) {
      const result = await store.write(key, change);
      if (!isFirst) return result;
      isFirst = false;
      await meanwhile?.();
      throw new Error("The reply was lost.");
    },
  };
}

test("it resolves to the new head, and writes nothing if the edit gives nothing", async () => {
  const store = memory();
  expect(await update(store, "a", () => undefined)).toBeUndefined();
  const head = await put(store, "a", { append: ["1"], head: "h" });
  expect(await update(store, "a", () => undefined)).toEqual({ ...head, lines: ["1"] });
});

test("a write whose reply was lost lands once", async () => {
  const store = memory();
  await put(losingReply(store), "a", { append: ["1"] });
  expect(await linesOf(store, "a")).toEqual(["1"]);
});

test("it rejects, and does not write again, if a rival hides whether its write landed", async () => {
  const store = memory();
  const flaky = losingReply(store, () => put(store, "a", { append: ["rival"] }));
  await expect(put(flaky, "a", { append: ["1"] })).rejects.toThrow("The reply was lost.");
  expect(await linesOf(store, "a")).toEqual(["1", "rival"]);
});

test.each([
  [{ head: "h", lines: ["1"] }, /append.*not "lines"/],
  [{ listings: ["recent"] }, /"listings" must be an object/],
  [{ listings: new Map([["recent", "1"]]) }, /"listings" must be an object/],
])("it refuses %o, and does not drop a part of it", async (edit, message) => {
  const store = memory();
  await expect(update(store, "a", () => edit as never)).rejects.toThrow(message);
  expect(await store.read("a")).toBeUndefined();
});
