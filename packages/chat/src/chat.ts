import { type App, checkOptions, is } from "@thenajs/core";
import type { Worker } from "@thenajs/durable";
import { Refusal, textResponse } from "./http/refusal.js";
import { basePathOf, type ChatOptions, OPTION_RULES, report } from "./options.js";
import { route } from "./routes.js";
import { recentThreads } from "./threads/thread-log.js";
import { type Threads, threadsOf } from "./threads.js";
import { driveTurn } from "./turns/drive.js";
import { Feeds } from "./turns/feeds.js";
import type { Service, StoredTurn } from "./turns/service.js";

export interface ChatHandler {
  /** Serves every route under `basePath`. It needs no `this`, and never rejects. */
  fetch(request: Request): Promise<Response>;
  /** Starts the worker that makes turns go on without a request. The first request does so too. */
  start(): void;
  /** Drives the turns that are due, and returns. For a cron route on a serverless host. */
  drain(options?: { forMs?: number | undefined }): Promise<void>;
  threads: Threads;
}

/** A turn mostly waits for its model. A turn that a request begins does not wait for a place. */
const TURNS_AT_ONCE = 1000;

/** The names of each app's started handlers. One that is made for each request would leave a worker behind each time. */
const workersOf = new WeakMap<object, string[]>();
const MAX_NAMESAKES = 10;

/**
 * Makes the back end of a chat product from an app.
 *
 * @example
 * const chat = chatHandler(app, { journal, authorize: async (request) => ({ owner: await userIdOf(request) }) });
 * export const { fetch } = chat;
 */
export function chatHandler<Data, Stored = Data>(
  app: App<Data, unknown>,
  options: ChatOptions<Data, Stored>,
): ChatHandler {
  checkOptions("chatHandler()", { app }, { app: is.required(is.thatHas("an app", { run: is.required(is.function) })) });
  checkOptions("chatHandler()", options, OPTION_RULES);
  let worker: Worker | undefined;
  const service: Service = {
    options: options as ChatOptions,
    name: options.name ?? basePathOf(options as ChatOptions),
    worker: () => (worker ??= startWorker(app as App<unknown, unknown>, service)),
    feeds: new Feeds(),
    recent: recentThreads(),
    requests: new Map(),
    answering: new Map(),
  };
  const threads = threadsOf(service);
  return {
    fetch: (request) =>
      route(service, threads, request).catch((error) => {
        if (error instanceof Refusal) return textResponse(error.status, error.message);
        report(service.options, error);
        // A process of an earlier release still has the thread.
        if (Object(error).name === "RunLocked") return textResponse(503, "The thread is busy. Please try again.");
        return textResponse(500, "The server could not serve this request. Please try again.");
      }),
    start: () => void service.worker(),
    drain: async (draining) => service.worker().drain(draining),
    threads,
  };
}

function startWorker(app: App<unknown, unknown>, service: Service): Worker {
  const { options, name, requests } = service;
  const { journal } = options;
  // Checked only now, because the handler may be made before `app.use(journal)` is called.
  if (!app.plugins.some((plugin) => Reflect.get(plugin, "worker") === journal.worker)) {
    throw new Error(
      'chatHandler(): the app does not use this "journal". Call durable() once, and pass its result to both app.use() and chatHandler().',
    );
  }
  const started = (workersOf.get(app) ?? []).concat(name);
  if (started.filter((other) => other === name).length > MAX_NAMESAKES) {
    throw new Error(
      `This app has ${MAX_NAMESAKES} handlers named "${name}", and each has a worker. Call chatHandler() once, and not for each request: authorize() gets the request.`,
    );
  }
  workersOf.set(app, started);
  return journal.worker(app, {
    queue: name,
    concurrency: TURNS_AT_ONCE,
    ...(options.waitUntil && { pollMs: false }),
    keepAlive: false,
    around: (held, next) => driveTurn(service, held, next),
    data({ owner, threadId, data }: StoredTurn, runId) {
      const request = requests.get(runId);
      requests.delete(runId);
      return options.data ? options.data(data, { owner, threadId, request }) : data;
    },
    onError: (error) => report(options, error),
  });
}
