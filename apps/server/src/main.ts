import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, printable } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { openai } from "@thenajs/openai";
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

async function main() {
  const { TENANTS, HOST, JOURNAL_DIR, OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = process.env;
  const port = numberIn("PORT", 3000, 65_535);
  const drainMs = numberIn("DRAIN_MS", 20_000, 3_600_000);
  const tenants = TENANTS || `acme:${randomUUID()},globex:${randomUUID()}`;
  const tenantOf = parseTenants(tenants);

  const provider = OPENAI_BASE_URL || OPENAI_API_KEY ? openai({ model: OPENAI_MODEL || "gpt-5-mini" }) : standIn;
  const journal = durable({ dir: JOURNAL_DIR || undefined });
  const app = await createApp(provider, journal);
  const routes = createRoutes({ app, journal, tenantOf, isDraining: () => !server.listening });
  const server = createServer(getRequestListener(routes.fetch)).listen(port, HOST || "127.0.0.1");
  await once(server, "listening").catch((cause) => {
    throw new Error(`${messageOf(cause)}. Set another PORT or HOST.`, { cause });
  });
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

  const hint = "Set OPENAI_API_KEY or OPENAI_BASE_URL, and OPENAI_MODEL, for a real one.";
  const bound = server.address() as AddressInfo;
  console.log(provider === standIn ? `Model: none, a rule-based stand-in. ${hint}` : `Model: ${provider.model}`);
  if (!TENANTS) console.log(`Keys, until the server stops: TENANTS=${tenants}`);
  console.log(`Listening on http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`);

  await stopped;
  server.close();
  console.log(`Draining for up to ${drainMs} ms.`);
  await app.dispose({ drainMs });
  setTimeout(() => server.closeAllConnections(), LINGER_MS).unref();
}

await main().catch((error) => {
  console.error(printable(messageOf(error)));
  process.exitCode = 1;
});
