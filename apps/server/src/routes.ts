import { type App, isRunId, messageOf, printable } from "@thenajs/core";
import type { DurablePlugin } from "@thenajs/durable";
import { type Context, Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Tenant } from "./app.js";
import { streamRun } from "./events.js";
import { newRunId, owns } from "./tenants.js";

interface Service {
  app: App<Tenant>;
  journal: DurablePlugin;
  tenantOf(key: string): Tenant | undefined;
  isDraining(): boolean;
}

type Env = { Variables: { tenant: Tenant } };

export const BUDGET = { maxChatCalls: 10, maxToolCalls: 20, maxTokens: 100_000 };
export const MAX_BODY_BYTES = 65_536;
const NO_KEY = { message: { error: 'Send a tenant\'s key as "Authorization: Bearer <key>".' } };

const NewRun = z.strictObject({ prompt: z.string().min(1) });
export const Answer = z.strictObject({ approved: z.boolean(), reason: z.string().optional() });

export function createRoutes({ app, journal, tenantOf, isDraining }: Service) {
  const routes = new Hono<Env>();
  const pendingFor = async (tenant: Tenant) => (await journal.pending()).filter(({ runId }) => owns(tenant, runId));

  async function resume(c: Context<Env>, runId: string): Promise<Response> {
    const { tenant } = c.var;
    const input = isRunId.test(runId) && owns(tenant, runId) && (await journal.input(runId).catch(logged));
    return input ? streamRun(c, app.run({ ...input, data: tenant })) : refuse(404, "You have no run with this id.");
  }

  routes.use((_c, next) => (isDraining() ? refuse(503, "The server is shutting down. Try again.") : next()));
  routes.use(
    bearerAuth({
      verifyToken(key, c) {
        c.set("tenant", tenantOf(key));
        return c.var.tenant !== undefined;
      },
      noAuthenticationHeader: NO_KEY,
      invalidAuthenticationHeader: NO_KEY,
      invalidToken: NO_KEY,
    }),
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: () => refuse(413, `Send at most ${MAX_BODY_BYTES} bytes.`) }),
  );

  routes.post("/runs", async (c) => {
    const { prompt } = await bodyOf(c, NewRun);
    const { tenant } = c.var;
    return streamRun(c, app.run({ runId: newRunId(tenant), prompt, budget: BUDGET, data: tenant }));
  });

  routes.post("/runs/:id", (c) => resume(c, c.req.param("id")));

  routes.get("/approvals", async (c) => c.json(await pendingFor(c.var.tenant)));

  routes.post("/approvals/:id", async (c) => {
    const decision = await bodyOf(c, Answer);
    const question = (await pendingFor(c.var.tenant)).find(({ id }) => id === c.req.param("id"));
    // If two people answer the same question at once, journal.answer() rejects for the second.
    const answered = question && (await journal.answer(question.id, decision).catch(logged));
    return answered ? resume(c, answered.runId) : refuse(404, "You have no open approval with this id.");
  });

  return routes.notFound(() => refuse(404, "Use POST /runs, POST /runs/:id, GET /approvals or POST /approvals/:id."));
}

export async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await c.req.json().catch(() => refuse(400, "The body must be JSON.")));
  return parsed.success ? parsed.data : refuse(400, z.prettifyError(parsed.error));
}

export function refuse(status: 400 | 404 | 409 | 413 | 503, error: string): never {
  throw new HTTPException(status, { res: Response.json({ error }) });
}

const logged = (error: unknown) => void console.error(printable(messageOf(error)));
