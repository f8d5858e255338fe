import { checkOptions, is, type ThenaPlugin } from "@thenajs/core";
import { isLoopback } from "./access.js";
import { Feed } from "./feed.js";
import { KeptRuns } from "./kept-runs.js";
import { OpenCalls } from "./open-calls.js";
import { readPage } from "./page.js";
import { type Server, serve } from "./server.js";

export interface FlowOptions {
  /** 4100 by default. 0 picks a free port. */
  port?: number;
  /** `127.0.0.1` by default. A host that other machines can reach requires a `token`. */
  host?: string;
  /** A secret that every request must carry, as `?token=` or as a bearer token. */
  token?: string;
  /** Other host names that the page is opened under, such as a proxy's. Any but a loopback name requires a `token`. */
  allowedHosts?: string[];
  /** How many runs are kept for a page that opens later. 100 by default. */
  maxRuns?: number;
  /** How many bytes of JSON the kept runs may take in total. 64 MiB by default. */
  maxBytes?: number;
}

export interface Flow extends ThenaPlugin {
  /** The address to open, token included. It is empty until `await app.use(flow)` has resolved. */
  readonly url: string;
}

const PROGRESS_MS = 200;
/** An open page looks for the server four times a second, and once a second from a tab in the background. */
const PAGE_ARRIVES_MS = 1500;

const RULES = {
  port: is.rule("a whole number from 0 to 65535", (port) => is.count.test(port) && Number(port) <= 65_535),
  host: is.text,
  token: is.text,
  allowedHosts: is.list(is.text),
  maxRuns: is.positiveCount,
  maxBytes: is.positiveCount,
};

/**
 * Serves a page that shows runs as they happen, and what each plugin did to each call.
 *
 * @example
 * const flow = thenaFlow();
 * await app.use(flow);
 * console.log(flow.url);
 */
export function thenaFlow(options: FlowOptions = {}): Flow {
  checkOptions("thenaFlow()", options, RULES);
  const { port = 4100, host = "127.0.0.1", token, allowedHosts = [], maxRuns = 100, maxBytes = 64 * 2 ** 20 } = options;
  const exposedAs = [host, ...allowedHosts].find((name) => !isLoopback(name));
  if (exposedAs && !token) {
    throw new TypeError(
      `thenaFlow(): through "${exposedAs}", other machines could read your prompts. Set "token" to a long random string.`,
    );
  }

  const kept = new KeptRuns(maxRuns, maxBytes);
  const feeds = new Set<Feed>();
  let server: Promise<Server> | undefined;
  const openCalls = new OpenCalls();
  let progressTimer: NodeJS.Timeout | undefined;
  /** Resolves once a page has connected, or a page that was already open has had the time to. */
  let pageHadItsChance: Promise<void> | undefined;

  function showProgress(): void {
    const start = performance.now();
    const progress = feeds.size > 0 ? openCalls.progress() : new Map();
    for (const feed of feeds) feed.showProgress(progress);
    // Masking huge arguments again and again would slow the app down, so a slow look is followed by a long rest.
    const restMs = Math.max(PROGRESS_MS, 20 * (performance.now() - start));
    progressTimer = setTimeout(showProgress, restMs).unref();
  }

  const flow = {
    name: "flow",
    layers: true,
    url: "",

    async setup() {
      if (server) throw new Error("This thenaFlow() already serves an app. Make one for each app.");
      let stopWaiting = () => {};
      server = serve({
        port,
        host,
        token,
        allowedHosts,
        page: readPage,
        onSocket(socket) {
          const feed = new Feed(socket, kept.events(), kept.forgotten);
          feeds.add(feed);
          socket.on("close", () => feeds.delete(feed));
          stopWaiting();
        },
      });
      try {
        flow.url = (await server).url;
      } catch (error) {
        server = undefined;
        throw error;
      }
      showProgress();
      // No page can be open yet on a port that was only just picked.
      if (port === 0) return;
      pageHadItsChance = new Promise((resolve) => {
        stopWaiting = resolve;
        setTimeout(resolve, PAGE_ARRIVES_MS).unref();
      });
    },

    onEvent(event) {
      // Events are kept as JSON text, which has a known size and keeps none of the run's objects in memory.
      const json = JSON.stringify(event);
      kept.add(event, json);
      openCalls.add(event);
      for (const feed of feeds) feed.push(json);
    },

    async dispose() {
      // A short script would otherwise be gone before the open page has found it.
      if (!kept.isEmpty) await pageHadItsChance;
      clearTimeout(progressTimer);
      const closing = server;
      server = undefined;
      for (const feed of feeds) feed.end();
      kept.clear();
      await (await closing)?.close();
    },
  } satisfies ThenaPlugin;
  return flow;
}
