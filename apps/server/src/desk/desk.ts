import { createHmac, randomUUID } from "node:crypto";
import { chatHandler } from "@thenajs/chat";
import { messageOf, type Provider, printable, Thena } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { thenaFlow } from "@thenajs/flow";
import { guard } from "@thenajs/guard";
import { privacy } from "@thenajs/privacy";
import { QuotaExceeded, quota, timeout } from "@thenajs/resilience";
import { type Store, update } from "@thenajs/store";
import { BUDGET } from "../routes.js";
import { type Customer, checkOrderFirst, createTeam } from "./agents.js";
import { Orders } from "./orders.js";
import { createRefunds } from "./refunds.js";
import { createDeskRoutes, customerOf } from "./routes.js";
import { standIn } from "./stand-in.js";

interface Settings {
  /** Without one, the stand-in answers. */
  model: Provider | undefined;
  modelTimeoutMs: number;
  /** Holds the threads, journals, quotas, orders and refunds. */
  store: Store;
  /** The names of those who may approve a refund. */
  staff: string[];
  pageDir: string;
  flowPort: number;
  dailyTokens: number;
}

const CUSTOMER_CONFIRMS = ["cancel_order", "change_email"];
const STAFF_APPROVE = ["refund"];
const QUOTA_USED = "You have used today's allowance. Please come back after midnight, UTC.";
const NO_REPLY = "Sorry, we could not answer just now. Please try again.";

/** Puts the chat product together: the agents, their plugins, the chat handler and the routes. */
export async function createDesk({ model, modelTimeoutMs, store, staff, pageDir, flowPort, dailyTokens }: Settings) {
  const secretFor = await secretsIn(store);
  const journal = durable({ store });
  const masking = privacy({ secret: secretFor("privacy") });
  const flow = thenaFlow({ port: flowPort });
  const app = Thena.create<Customer>(createTeam(model ?? standIn), { redact: masking.redact });
  await app.use(journal);
  await app.use(checkOrderFirst);
  await app.use(guard({ ask: [...CUSTOMER_CONFIRMS, ...STAFF_APPROVE], approve: journal.approver }));
  await app.use(masking);
  await app.use(quota<Customer>({ key: (run) => run.data.id, maxTokens: dailyTokens, period: "day", store }));
  await app.use(timeout({ chatMs: modelTimeoutMs }));
  await app.use(flow).catch((cause) => {
    throw new Error(`Flow cannot listen on port ${flowPort}. Set another FLOW_PORT.`, { cause });
  });

  const chat = chatHandler(app, {
    journal,
    authorize(request) {
      const id = customerOf(request);
      return id ? { owner: id, budget: BUDGET } : undefined;
    },
    // What `authorize` returns is stored with the turn, so the handle is added here.
    data: (_, { owner }) => ({ id: owner, orders: new Orders(store, owner) }),
    canApprove: ({ name }) => CUSTOMER_CONFIRMS.includes(name),
    showTool: (name) => !name.startsWith("transfer_to_"),
    errorText(error, { tool }) {
      if (tool) return "This could not be done.";
      return error instanceof QuotaExceeded ? QUOTA_USED : NO_REPLY;
    },
    onError: (error) => console.error(printable(messageOf(error))),
  });
  chat.start();

  const staffKeys = new Map(staff.map((name) => [name, secretFor(`staff ${name}`)]));
  const routes = createDeskRoutes({ chat, refunds: createRefunds(journal), staffKeys, pageDir, model: model?.model });
  return { app, routes, staffKeys, flowUrl: flow.url };
}

/** Derives secrets from one in the store, so that placeholders and staff keys are the same in every process. */
async function secretsIn(store: Store) {
  const fresh = randomUUID();
  const stored = await update(store, "desk:secret", (log) => (log ? undefined : { head: fresh }));
  const secret = stored?.head ?? fresh;
  return (purpose: string) => createHmac("sha256", secret).update(purpose).digest("hex").slice(0, 32);
}
