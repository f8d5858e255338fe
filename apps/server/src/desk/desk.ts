import { createHmac, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chatHandler } from "@thenajs/chat";
import { messageOf, type Provider, printable, Thena } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { thenaFlow } from "@thenajs/flow";
import { guard } from "@thenajs/guard";
import { privacy } from "@thenajs/privacy";
import { QuotaExceeded, quota } from "@thenajs/resilience";
import { files } from "@thenajs/store";
import { BUDGET, MAX_BODY_BYTES } from "../routes.js";
import { type Customer, createTeam } from "./agents.js";
import { Orders } from "./orders.js";
import { createDeskRoutes, customerOf } from "./routes.js";
import { standIn } from "./stand-in.js";

interface Settings {
  /** Without one, the stand-in answers. */
  model: Provider | undefined;
  dir: string;
  pageDir: string;
  flowPort: number;
  dailyTokens: number;
}

const CUSTOMER_CONFIRMS = ["cancel_order", "change_email"];
const STAFF_APPROVE = ["refund"];
const QUOTA_USED = "You have used today's allowance. Please come back after midnight, UTC.";

/** Puts the chat product together: the agents, their plugins, the chat handler and the routes. */
export async function createDesk({ model, dir, pageDir, flowPort, dailyTokens }: Settings) {
  const ordersDir = join(dir, "orders");
  mkdirSync(ordersDir, { recursive: true, mode: 0o700 });
  const secretFor = secretsIn(join(dir, "secret"));

  const journal = durable({ dir: join(dir, "journals") });
  const masking = privacy({ secret: secretFor("privacy") });
  const flow = thenaFlow({ port: flowPort });
  const app = Thena.create<Customer>(createTeam(model ?? standIn), { redact: masking.redact });
  await app.use(journal);
  await app.use(guard({ ask: [...CUSTOMER_CONFIRMS, ...STAFF_APPROVE], approve: journal.approver }));
  await app.use(masking);
  const store = files({ dir: join(dir, "journals") });
  await app.use(quota<Customer>({ key: (run) => run.data.id, maxTokens: dailyTokens, period: "day", store }));
  await app.use(flow).catch((cause) => {
    throw new Error(`Flow cannot listen on port ${flowPort}. Set another FLOW_PORT.`, { cause });
  });

  const ordersOf = (id: string) => new Orders(ordersDir, id);
  const chat = chatHandler(app, {
    journal,
    authorize(request) {
      const id = customerOf(request);
      return id ? { owner: id, tags: { customer: id }, budget: BUDGET } : undefined;
    },
    // What `authorize` returns is stored with the turn, so the handle is added here.
    data: (_, { owner }) => ({ id: owner, orders: ordersOf(owner) }),
    canApprove: ({ name }) => CUSTOMER_CONFIRMS.includes(name),
    showTool: (name) => !name.startsWith("transfer_to_"),
    errorText(error, { tool }) {
      if (tool) return "This could not be done.";
      return error instanceof QuotaExceeded ? QUOTA_USED : undefined;
    },
    onError: (error) => console.error(printable(messageOf(error))),
    maxBodyBytes: MAX_BODY_BYTES,
  });
  chat.start();

  const staffKey = secretFor("staff");
  const routes = createDeskRoutes({ journal, chat, ordersOf, staffKey, pageDir, model: model?.model });
  return { app, routes, staffKey, flowUrl: flow.url };
}

/** Derives secrets from one that is kept in a file, so that placeholders and the staff key outlive a restart. */
function secretsIn(file: string) {
  if (!existsSync(file)) writeFileSync(file, randomUUID(), { mode: 0o600, flush: true });
  const secret = readFileSync(file);
  return (purpose: string) => createHmac("sha256", secret).update(purpose).digest("hex").slice(0, 32);
}
