// Makes one write once its input has ended, so that several processes can start at the same moment.
import { once } from "node:events";
import { update } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";

const store = postgres(process.argv[2]!, { schema: process.argv[3] });
await import("pg");
console.log("ready");
await once(process.stdin.resume(), "end");
await update(store, "count", () => ({ append: ["x"] }));
console.log("done");
// The store is left open, to show that it does not keep the process alive.
