import assert from "node:assert/strict";
import { copyStore, memory, update } from "../../packages/store/dist/index.js";
import { fill, prose, range } from "./inputs.mjs";

export const stored = [
  ["lines appended and read", 50, appended],
  ["logs written, copied and removed", 100, manyLogs],
];

async function appended(n, { store, time }) {
  const lines = range(n, (i) => prose(i, 150));
  const log = await time(async () => {
    for (const line of lines) await update(store, "notes", () => ({ append: [line] }), { from: Infinity });
    return store.read("notes");
  });
  assert.deepEqual(log.lines, lines);
}

async function manyLogs(n, { store, time }) {
  const { copied } = await time(async () => {
    await fill(n, (i) =>
      update(store, `note:${i}`, () => ({ append: [prose(i, 150)], listings: { notes: prose(i, 3) + i } })),
    );
    const copy = await copyStore(store, memory());
    await fill(n, (i) => store.remove(`note:${i}`));
    return copy;
  });
  assert.deepEqual([copied, await store.list("notes", { limit: 1 })], [n, []]);
}
