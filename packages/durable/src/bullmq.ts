export { type ClientOptions, client, type QueueClient } from "./bullmq/client.js";
export { type QueueWorker, type WorkerOptions, worker } from "./bullmq/worker.js";
export type { RunResult } from "./journal/entries.js";
export type { QueuedRun } from "./worker/enqueue.js";
