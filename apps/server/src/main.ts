import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { messageOf, type Provider, printable } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { openai } from "@thenajs/openai";
import { files } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { createApp } from "./app.js";
import { createRoutes } from "./routes.js";
import { standIn } from "./stand-in.js";
import { parseTenants } from "./tenants.js";

/** How long clients are given to read their last events, once the runs have ended. */
const LINGER_MS = 1000;

function numberIn(name: string, fallback: number, most: number): number {
  const value = Number(process.env[name] || fallback);
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new Error(`${name} must be a whole number from 0 to ${most}.`);
}

async function startDesk(model: Provider | undefined) {
  const { createDesk } = await import("./desk/desk.js");
  const { DATABASE_URL, DESK_DIR, STAFF } = process.env;
  const store = DATABASE_URL ? postgres(DATABASE_URL) : files({ dir: join(DESK_DIR || ".thena/desk", "journals") });
  await store.now().catch((cause) => {
    throw new Error(`The desk cannot reach its database: ${messageOf(cause)}. Check DATABASE_URL.`, { cause });
  });
  return createDesk({
    model,
    modelTimeoutMs: numberIn("MODEL_TIMEOUT_MS", 60_000, 3_600_000),
    store,
    staff: STAFF?.match(/[^,\s][^,]*/g) ?? ["Sam"],
    pageDir: fileURLToPath(new URL("page", import.meta.url)),
    flowPort: numberIn("FLOW_PORT", 4100, 65_535),
    dailyTokens: numberIn("DAILY_TOKENS", 200_000, 1_000_000_000),
  });
}

async function main() {
  const { TENANTS, HOST, JOURNAL_DIR, OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = process.env;
  const port = numberIn("PORT", 3000, 65_535);
  const drainMs = numberIn("DRAIN_MS", 20_000, 3_600_000);
  const tenants = TENANTS || `acme:${randomUUID()},globex:${randomUUID()}`;
  const tenantOf = parseTenants(tenants);

  const model = OPENAI_BASE_URL || OPENAI_API_KEY ? openai({ model: OPENAI_MODEL || "gpt-5-mini" }) : undefined;
  const journal = durable({ dir: JOURNAL_DIR || undefined });
  const app = await createApp(model ?? standIn, journal);
  const api = createRoutes({ app, journal, tenantOf, isDraining: () => !server.listening });
  // The chat page needs no key, so a server offers it only when asked to.
  const desk = process.argv.includes("--chat") ? await startDesk(model) : undefined;
  const routes = desk?.routes.notFound((c) => api.fetch(c.req.raw)) ?? api;
  const server = createServer(getRequestListener(routes.fetch)).listen(port, HOST || "127.0.0.1");
  await once(server, "listening").catch(async (cause) => {
    await desk?.app.dispose();
    throw new Error(`${messageOf(cause)}. Set another PORT or HOST.`, { cause });
  });
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

  const hint = "Set OPENAI_API_KEY or OPENAI_BASE_URL, and OPENAI_MODEL, for a real one.";
  const bound = server.address() as AddressInfo;
  const url = `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  console.log(model ? `Model: ${model.model}` : `Model: none, a rule-based stand-in. ${hint}`);
  if (!TENANTS) console.log(`Keys, until the server stops: TENANTS=${tenants}`);
  console.log(`Listening on ${url}`);
  if (desk) {
    console.log(`\nChat:        ${url}/`);
    for (const [name, key] of desk.staffKeys) console.log(`Back office: ${url}/staff#${key} (${name})`);
    console.log(`Flow:        ${desk.flowUrl}`);
  }

  await stopped;
  server.close();
  console.log(`Draining for up to ${drainMs} ms.`);
  await Promise.all([app.dispose({ drainMs }), desk?.app.dispose({ drainMs })]);
  setTimeout(() => server.closeAllConnections(), LINGER_MS).unref();
}

await main().catch((error) => {
  console.error(printable(messageOf(error)));
  process.exitCode = 1;
});
