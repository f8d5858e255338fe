export { type ClientOptions, client, type QueueClient, type QueuedRun } from "./queue/client.js";
export type { RunResult } from "./queue/job.js";
export { type QueueWorker, type WorkerOptions, worker } from "./queue/worker.js";
