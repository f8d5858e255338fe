import { files, update } from "@thenajs/store";

export default async () => {
  const store = files();
  await update(store, "note", () => ({ append: ["First.", "Second."], listings: { notes: "1" } }));
  await update(store, "note", () => ({ keep: 1 }));
  const [{ key }] = await store.list("notes", { limit: 1 });
  const { lines } = await store.read(key);
  await store.remove(key);
  return lines;
};
