// Bundles the pages, serves them, and opens them in Chromium.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { build, type Plugin } from "esbuild";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch } from "#support/chromium";
import { exampleOf } from "./guide.js";

const here = import.meta.dirname;

/** A page imports an example of the guide as "guide:<a name that it exports>". */
const guide: Plugin = {
  name: "guide",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^guide:/ }, ({ path }) => ({ path: path.slice("guide:".length), namespace: "guide" }));
    onLoad({ filter: /./, namespace: "guide" }, ({ path }) => ({
      contents: exampleOf(path).code,
      loader: "jsx",
      resolveDir: here,
    }));
  },
};

async function bundle(name: string): Promise<Map<string, string>> {
  const { outputFiles } = await build({
    absWorkingDir: here,
    entryPoints: { page: join(here, "pages", `${name}.jsx`) },
    outdir: "/",
    write: false,
    bundle: true,
    // A page loads only the chunks that it needs, and CopilotKit has hundreds for code and diagrams.
    splitting: true,
    format: "esm",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    loader: { ".woff": "empty", ".woff2": "empty", ".ttf": "empty" },
    // As in a user's project, Thena's client gets the page's own copy of its peers.
    alias: {
      "@thenajs/chat/client": "../../packages/chat/src/client.ts",
      "@thenajs/chat/ag-ui": "../../packages/chat/src/ag-ui.ts",
      "@ag-ui/client": "@ag-ui/client",
      ai: "ai",
    },
    plugins: [guide],
  });
  return new Map(outputFiles.map(({ path, text }) => [path, text]));
}

/** Resolves to the origin of a server that lasts as long as the test. */
export async function serve(listener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${Object(server.address()).port}`;
}

export const serveFetch = (fetch) => serve(getRequestListener(fetch));

const HTML = `<!doctype html><title>Orders</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/page.css">
<div id="root" style="height: 95vh"></div><script type="module" src="/page.js"></script>`;

/** Serves a page of `pages/`, with `chat` under /api/chat. The browser lets it reach only that server and `others`. */
export async function servePage(name: string, chat?, others: () => string[] = () => []) {
  if (!bundles.has(name)) bundles.set(name, bundle(name));
  const files = await bundles.get(name)!;
  return serveFetch((request) => {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith("/api/chat")) return chat.fetch(request);
    const type = pathname === "/" ? "html" : pathname.endsWith(".css") ? "css" : "javascript";
    // Playwright could block requests too, but it would then answer each preflight itself.
    const policy = `default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ${others().join(" ")}`;
    const headers = { "content-type": `text/${type}; charset=utf-8`, "content-security-policy": policy };
    return new Response(pathname === "/" ? HTML : (files.get(pathname) ?? ""), { headers });
  });
}
const bundles = new Map<string, ReturnType<typeof bundle>>();

/** Gives a function that opens a page. Its test fails if that page throws, or tries to reach another server. */
export function useChromium() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser.close());

  return async (url: string) => {
    const page = await browser.newPage();
    page.setDefaultTimeout(20_000);
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}
