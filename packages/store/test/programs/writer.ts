// Appends numbered lines to shared logs until it is killed, and prints each line once the store has confirmed it.
import { writeSync } from "node:fs";
import { files, update } from "@thenajs/store";

const [dir, name] = process.argv.slice(2);
const store = files({ dir });
for (let n = 0; ; n++) {
  const [key, line] = [`shared-${n % 2}`, `${name}:${n}`];
  await update(store, key, (log) => {
    const lines = [...(log?.lines ?? []), line];
    // Every few writes replace the file, and a long head makes it likely that a kill tears a record.
    const change = n % 5 ? { append: [line] } : { keep: 0, append: lines };
    return { ...change, head: "x".repeat(n % 7 ? 10 : 200_000), ...(n % 3 || { listings: { moving: line } }) };
  });
  writeSync(1, `${key} ${line}\n`);

  // Many listings make the index compact often.
  const listings = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`tag-${at}`, line]));
  const passing = await update(store, `passing-${n % 3}`, () => ({ append: [line], listings }));
  if (n % 2) await store.remove(passing!.key, passing!.version);
  await store.list("moving", { limit: 2 });
}
