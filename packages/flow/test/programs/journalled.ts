// Runs "r1" with a journal and Flow, until it is killed. With "hang", its tool never ends.
import { setTimeout as sleep } from "node:timers/promises";
import { durable, RunLocked } from "@thenajs/durable";
import { watched, worker } from "../apps.js";

const [port, dir, mode] = process.argv.slice(2);
const work = () => (mode === "hang" ? new Promise(() => {}) : "worked");
const { app } = await watched(worker(work), { port: Number(port) }, [durable({ dir, lockMs: 1000 })]);
console.log("listening");
const isLocked = (outcome: unknown) => outcome instanceof RunLocked;
while (isLocked(await app.run({ prompt: "Work.", runId: "r1" }).catch((error) => error))) await sleep(1000);
