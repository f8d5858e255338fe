// Opens old data, and so imports it. With `killAt`, it dies just before that write to the disk or to Redis.
import { once } from "node:events";
import fs from "node:fs";
import { chatHandler } from "@thenajs/chat";
import { durable } from "@thenajs/durable";
import { browser, CHAT, createApp } from "../app.mjs";

const { place, killAt, runIds = [], threadId, listsAll } = JSON.parse(process.argv[2] as string);

let writes = 0;
function dieBefore(owner, method: string, isWrite = (..._args) => true) {
  const original = owner[method];
  owner[method] = function (...args) {
    if (isWrite(...args) && ++writes === killAt) process.kill(process.pid, "SIGKILL");
    return original.apply(this, args);
  };
}

if (place.dir) {
  const methods = ["mkdir", "rename", "link", "unlink", "rmdir", "rm", "write", "writeFile", "utimes"];
  for (const method of methods) dieBefore(fs, `${method}Sync`);
  dieBefore(fs.promises, "open");
} else {
  const { Redis } = await import("ioredis");
  dieBefore(Redis.prototype, "eval", (script) => /'(H?SET|HSETNX|H?DEL|ZREM)'/.test(script));
  dieBefore(Redis.prototype, "evalsha");
}

const journal = durable(place);
for (const runId of runIds) await journal.input(runId);
if (threadId) {
  const { app } = await createApp({ journal, handoffs: true });
  await browser(chatHandler(app, { journal, ...CHAT }), "ada").get(`/${threadId}`);
}
if (listsAll) {
  console.log("ready");
  await once(process.stdin, "data");
  process.stdin.destroy();
  console.log(JSON.stringify({ runs: await journal.runs(), pending: await journal.pending() }));
}
await journal.dispose();
