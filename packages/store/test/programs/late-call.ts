// Makes calls after `close()`, as work in the background may.
import { once } from "node:events";
import { update } from "@thenajs/store";
import { redis } from "@thenajs/store/redis";

const store = redis(process.argv[2]!);
await store.close();
await update(store, "count", () => ({ append: ["x"] }));
await store.ask((client) => once(client.stream.destroy(), "close"));
console.log((await store.read("count"))?.lines.join());

if (process.argv[3] === "Redis goes down") await store.ask((client) => client.shutdown("NOSAVE")).catch(() => {});
if (process.argv[3] === "it takes the client") {
  console.log(await (await store.client()).blpop("nothing", 0.1));
  await store.close();
}
