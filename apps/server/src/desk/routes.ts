import { createHash, randomUUID } from "node:crypto";
import { serveStatic } from "@hono/node-server/serve-static";
import type { ChatHandler } from "@thenajs/chat";
import type { DurablePlugin } from "@thenajs/durable";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { parse } from "hono/utils/cookie";
import { Answer, bodyOf, MAX_BODY_BYTES, refuse } from "../routes.js";
import type { Order, Orders } from "./orders.js";

interface Desk {
  journal: DurablePlugin;
  chat: ChatHandler;
  ordersOf(customer: string): Orders;
  staffKey: string;
  pageDir: string;
  model: string | undefined;
}

export interface Session {
  /** Absent if the stand-in answers. */
  model?: string | undefined;
}

export interface RefundRequest {
  id: string;
  customer: string;
  askedAt: number;
  orderId: number;
  /** Absent if the customer has no such order. */
  order?: Order | undefined;
}

const COOKIE = "desk_session";
const [NONE, SELF] = [["'none'"], ["'self'"]];

/** The page may load its own script, styles and icon, and talk to this server. */
const pageHeaders = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
});

/** Staff and Flow see the customer's id, so it must not be the cookie itself. */
export function customerOf(request: Request): string | undefined {
  const session = parse(request.headers.get("cookie") ?? "", COOKIE)[COOKIE];
  return session && createHash("sha256").update(session).digest("hex").slice(0, 32);
}

export function createDeskRoutes({ journal, chat, ordersOf, staffKey, pageDir, model }: Desk) {
  const routes = new Hono();
  const page = serveStatic({ root: pageDir, path: "index.html" });
  routes.on("GET", ["/", "/staff"], pageHeaders, page);
  routes.get("/assets/*", pageHeaders, serveStatic({ root: pageDir }));

  // Each browser is a customer of its own. A real shop has its sign-in here.
  routes.get("/api/session", (c) => {
    const session = getCookie(c, COOKIE) || randomUUID();
    setCookie(c, COOKIE, session, { httpOnly: true, sameSite: "Strict", maxAge: 30 * 86_400 });
    return c.json({ model } satisfies Session, 200, { "cache-control": "no-store" });
  });

  routes.all("/api/chat/*", (c) =>
    customerOf(c.req.raw)
      ? chat.fetch(c.req.raw)
      : c.text("You have no session. Allow cookies, and reload the page.", 401),
  );

  async function refundRequests(): Promise<RefundRequest[]> {
    return (await journal.pending()).flatMap(({ id, name, args, askedAt, tags: { customer } }) => {
      if (name !== "refund" || !customer) return [];
      const orderId = Number(args.order);
      const orders = ordersOf(customer).list();
      return { id, customer, askedAt, orderId, order: orders.find((order) => order.id === orderId) };
    });
  }

  routes.use("/api/refunds/*", bearerAuth({ token: staffKey }), bodyLimit({ maxSize: MAX_BODY_BYTES }));
  routes.get("/api/refunds", async (c) => c.json(await refundRequests()));
  routes.post("/api/refunds/:id", async (c) => {
    const decision = await bodyOf(c, Answer);
    const request = (await refundRequests()).find(({ id }) => id === c.req.param("id"));
    if (!request) return refuse(404, "This request has been answered or withdrawn.");
    await journal.answer(request.id, decision);
    return c.body(null, 204);
  });

  return routes;
}
