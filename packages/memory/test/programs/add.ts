// Adds 60 facts of its own, and 60 that its rival adds too, once a line arrives.
import { once } from "node:events";
import { memory } from "../../src/index.js";
import { openStore } from "../open-store.js";

const [place = "", name] = process.argv.slice(2);
const store = openStore(place);
const facts = memory({ store, key: () => "ada" });
await facts.list("ada");
console.log("ready");
await once(process.stdin, "data");
for (let n = 0; n < 60; n++) await Promise.all([facts.add("ada", `${name} ${n}`), facts.add("ada", `both ${n}`)]);
await store.close();
