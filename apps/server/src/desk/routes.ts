import { createHash, randomUUID } from "node:crypto";
import { serveStatic } from "@hono/node-server/serve-static";
import type { ChatHandler } from "@thenajs/chat";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { secureHeaders } from "hono/secure-headers";
import { parse } from "hono/utils/cookie";
import { Answer, bodyOf, MAX_BODY_BYTES, refuse } from "../routes.js";
import type { Refund, Refunds } from "./refunds.js";

interface Desk {
  chat: ChatHandler;
  refunds: Refunds;
  /** Each member of staff's key, by name. */
  staffKeys: Map<string, string>;
  pageDir: string;
  model: string | undefined;
}

type Env = { Variables: { staff: string } };

export interface Session {
  /** Absent if the stand-in answers. */
  model?: string | undefined;
}

export interface Office {
  /** Whose key opened the page. */
  staff: string;
  refunds: Refund[];
  hasOlder: boolean;
}

/** The page allows 5 MB of files, which base64 makes a third larger. */
const MAX_UPLOAD_BYTES = 7_000_000;
const INLINE_FILE = /"url":"data:[^"]*"/g;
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

const hashOf = (secret: string) => createHash("sha256").update(secret).digest("hex").slice(0, 32);

/** Staff and Flow see the customer's id, so it must not be the cookie itself. */
export function customerOf(request: Request): string | undefined {
  const session = parse(request.headers.get("cookie") ?? "", COOKIE)[COOKIE];
  return session && hashOf(session);
}

export function createDeskRoutes({ chat, refunds, staffKeys, pageDir, model }: Desk) {
  const routes = new Hono<Env>();
  const page = serveStatic({ root: pageDir, path: "index.html" });
  routes.on("GET", ["/", "/staff"], pageHeaders, page);
  routes.get("/assets/*", pageHeaders, serveStatic({ root: pageDir }));

  // Each browser is a customer of its own. A real shop has its sign-in here.
  routes.get("/api/session", (c) => {
    const session = getCookie(c, COOKIE) || randomUUID();
    setCookie(c, COOKIE, session, { httpOnly: true, sameSite: "Strict", maxAge: 30 * 86_400 });
    return c.json({ model } satisfies Session, 200, { "cache-control": "no-store" });
  });

  routes.all("/api/chat/*", bodyLimit({ maxSize: MAX_UPLOAD_BYTES }), async (c) => {
    if (!customerOf(c.req.raw)) return c.text("You have no session. Allow cookies, and reload the page.", 401);
    // A body may be large for its files, but not for its text, which the model would be paid to read.
    const text = (await c.req.raw.clone().text()).replace(INLINE_FILE, "");
    return text.length > MAX_BODY_BYTES ? c.text("The message is too long. Shorten it.", 413) : chat.fetch(c.req.raw);
  });

  // Keys are looked up by their hashes, so that the time of a look-up gives nothing away.
  const names = new Map([...staffKeys].map(([name, key]) => [hashOf(key), name]));
  const staffOnly = bearerAuth<Env>({
    verifyToken(key, c) {
      const name = names.get(hashOf(key));
      if (name) c.set("staff", name);
      return Boolean(name);
    },
  });
  routes.use("/api/refunds/*", staffOnly, bodyLimit({ maxSize: MAX_BODY_BYTES }));
  routes.get("/api/refunds", async (c) => {
    const limit = Number(c.req.query("limit") ?? 20);
    if (!Number.isSafeInteger(limit) || limit < 1) return refuse(400, '"limit" must be a whole number above 0.');
    return c.json({ staff: c.var.staff, ...(await refunds.list(limit)) } satisfies Office);
  });
  routes.post("/api/refunds/:id", async (c) => {
    const isTaken = await refunds.decide(c.req.param("id"), { ...(await bodyOf(c, Answer)), by: c.var.staff });
    return isTaken ? c.body(null, 204) : refuse(409, "This request has been answered or withdrawn.");
  });

  return routes;
}
