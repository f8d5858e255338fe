// Makes calls after `close()`, as work in the background may. The second follows a reconnection.
import { update } from "@thenajs/store";
import { redis } from "@thenajs/store/redis";

const store = redis(process.argv[2]!);
await store.now();
await store.close();
await update(store, "count", () => ({ append: ["x"] }));
(await store.client()).stream.destroy();
console.log((await store.read("count"))?.lines.join());
