// One "process": an app, a journal and a handler, which can die, stall or lose its store.

import { chatHandler } from "@thenajs/chat";
import {
  agent,
  agentTool,
  type ChatRequest,
  type Message,
  type RunContext,
  Thena,
  tool,
  workflow,
} from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import type { Store } from "@thenajs/store";
import { z } from "zod";
import { flaky } from "#support/flaky-store";
import { claimsIn, type Ledger, type Post, REFUSED, REMOVED } from "./ledger.js";
import { type Dice, sleep } from "./simulation.js";

export const LOCK_MS = 2000;

/** What all processes of one conversation share. */
export interface World {
  dice: Dice;
  ledger: Ledger;
  store: Store;
  release: { isRenamed?: boolean; isMerged?: boolean; hasStep?: boolean; removedTool?: string };
  hasHooks: boolean;
  isServerless: boolean;
  hiddenTool: string;
  /** The store works, and the model only answers. */
  isCalm: boolean;
  network: "instant" | "slow" | "flaky";
}

const BY_ID = z.object({ id: z.string(), isValid: z.literal(true) });
const never = new Promise<never>(() => {});

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(world: World, name: string) {
  const { dice, ledger } = world;
  const health = { isDead: false, writesLeft: Infinity, stallMs: 0, wakesAt: 0, downUntil: 0 };
  let onDeath = () => {};
  const died = new Promise<undefined>((resolve) => {
    onDeath = () => resolve(undefined);
  });

  function kill(): void {
    if (!health.isDead) ledger.tell(`${name} dies`);
    health.isDead = true;
    onDeath();
  }

  /** Every step that the outside could notice waits here first. */
  async function alive(ms = 0): Promise<void> {
    if (ms) await sleep(ms);
    if (health.wakesAt > Date.now()) await sleep(health.wakesAt - Date.now());
    if (health.isDead) await never;
  }

  function countWrite(): void {
    if (health.writesLeft-- !== 0) return;
    if (health.stallMs) {
      ledger.tell(`${name} stalls for ${health.stallMs} ms`);
      health.wakesAt = Date.now() + health.stallMs;
    } else kill();
  }

  const network = world.network === "flaky" ? flaky(world.store, dice.below(2 ** 30)) : world.store;
  const latency = () => (world.network === "slow" ? dice.below(4) : 0);
  const reach =
    (method: keyof Store) =>
    async (...args: unknown[]) => {
      const isWrite = method === "write" || method === "remove";
      if (isWrite) countWrite();
      await alive(latency());
      if (health.downUntil > Date.now()) throw new Error("The store is down");
      const result = await Reflect.apply((world.isCalm ? world.store : network)[method], undefined, args);
      if (isWrite) countWrite();
      await alive(latency());
      return result;
    };
  const methods = ["read", "write", "remove", "list", "now", "close"] as const;
  const store = Object.fromEntries(methods.map((method) => [method, reach(method)])) as unknown as Store;

  const journal = durable({ store, lockMs: LOCK_MS });
  const app = Thena.create(define(world, journal, alive, () => health.wakesAt + 500 > Date.now()));
  await app.use(journal);
  await app.use({
    name: "inputCheck",
    async run({ input }, next) {
      await alive(dice.delay());
      if (input.prompt.includes(REFUSED)) throw new Error("Please rephrase that.");
      return next();
    },
    deliverSent: async (_, next) => (await next()).filter(({ content }) => !content.includes(REFUSED)),
  });
  await app.use(guard({ ask: ["cancel", { tool: "refund", expireAfterMs: 8000 }], approve: journal.approver }));

  const chat = chatHandler(app, {
    journal,
    authorize: (request) => ({ owner: "ann", data: { post: Number(request.headers.get("post")) } }),
    canApprove: (question) => question.name !== "refund",
    showTool: (tool) => tool !== world.hiddenTool,
    onError: (error) => health.isDead || ledger.tell(`${name} reports: ${Object(error).message}`),
    ...(world.isServerless && { waitUntil() {} }),
  });
  chat.start();
  return { name, app, journal, chat, health, died, kill };
}

function define(
  world: World,
  journal: ReturnType<typeof durable>,
  alive: (ms?: number) => Promise<void>,
  hasStalled: () => boolean,
) {
  const { dice, ledger, hasHooks } = world;
  const { isRenamed, isMerged, hasStep, removedTool } = world.release;

  const effect = (name: string) =>
    tool({
      name,
      description: name,
      schema: BY_ID,
      async execute({ id }, { signal }) {
        await alive();
        ledger.start(id, hasStalled());
        await alive(dice.delay());
        // A tool may heed its signal, or not.
        if (dice.chance(0.5)) signal.throwIfAborted();
        ledger.make(id);
        await alive(dice.delay());
        const result = `${id} made${hasHooks ? ` ${REMOVED}` : ""}`;
        if (name === "book") throw new Error(`${result}, but then it failed`);
        return dice.chance(0.8)
          ? result
          : { content: result, attachments: [{ mediaType: "image/png", data: btoa(id) }] };
      },
    });
  const lookup = tool({
    name: "lookup",
    description: "Changes nothing.",
    schema: BY_ID,
    annotations: { readOnly: true },
    execute: () => (hasHooks ? REMOVED : "Found."),
  });
  const tools = [
    ...["charge", "book", "cancel", "refund"].map(effect),
    lookup,
    journal.tool({ name: "locate", description: "Asks the browser.", schema: BY_ID }),
    journal.sleepTool({ maxMs: 10_000 }),
  ].filter(({ name }) => name !== removedTool);
  const hooks = hasHooks && {
    hooks: {
      async beforeTool(_: unknown, { data }: { data: { post: number } }) {
        await alive(dice.delay());
        if (world.isCalm || dice.chance(0.97)) return;
        (ledger.posts[data.post] as Post).mayFail = true;
        throw new Error("The permissions could not be read.");
      },
      afterTool: ({ output }: { output: string }) => alive(dice.delay()).then(() => output.replaceAll(REMOVED, "")),
    },
  };

  const desk = isRenamed ? "Front" : "Desk";
  const provider = (agent: string) => (run: RunContext<{ post: number }>) => ({
    name: "drawn",
    model: "drawn",
    async chat(request: ChatRequest) {
      const post = ledger.posts[run.data.post] as Post;
      await alive();
      ledger.read(request.messages);
      // A process that has stalled may ask with a history that is out of date, and can store nothing of the reply.
      if (!hasStalled()) ledger.checkRequest(request.messages, post, agent);
      await alive(dice.delay());
      const assistant = reply(world, request, post, agent);
      request.onToken?.(assistant.content.slice(0, 3));
      await alive(dice.delay());
      request.signal.throwIfAborted();
      request.onToken?.(assistant.content.slice(3));
      return { assistant };
    },
  });

  const helper = agent({ name: "Helper", prompt: "Help.", provider: provider("Helper"), tools, ...hooks });
  const shared = { prompt: "Serve.", provider: provider(desk), ...hooks };
  const allTools = removedTool === "helper" ? tools : [...tools, agentTool(helper, { name: "helper" })];
  const billing = agent({ ...shared, name: "Billing", tools: allTools });
  const first = agent({ ...shared, name: desk, tools: allTools, handoffs: isMerged ? [] : [billing] });
  return workflow({ name: "Shop", steps: hasStep ? [() => {}, first] : [first] });
}

function reply({ dice, ledger, isCalm }: World, { messages, tools }: ChatRequest, post: Post, agent: string): Message {
  const isNested = agent === "Helper";
  const sinceUser = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  const rounds = sinceUser.filter(({ role }) => role === "assistant").length;
  if (!isCalm && dice.chance(0.04)) {
    ledger.tell(`the model fails post ${post.number}`);
    post.mayFail = true;
    throw new Error("The model is overloaded.");
  }
  if (isCalm || !dice.chance([0.8, 0.3, 0.2][rounds] ?? 0)) {
    ledger.tell(`the ${isNested ? "sub-agent" : "model"} answers post ${post.number}`);
    const report = isNested ? claimsIn(messages).map(([id, claim]) => `;${id} ${claim ?? ""};`) : [];
    return { role: "assistant", content: `Here you are. ${report.join("")}` };
  }
  const offered = tools.map(({ name }) => name);
  const likely = [...offered, ...offered.filter((name) => ["charge", "cancel", "helper"].includes(name))];
  const toolCalls = Array.from({ length: dice.pick([1, 1, 2, 2, 3]) }, () => {
    const name = dice.pick(likely);
    const id = ledger.call(name, post, agent);
    const args = { helper: { task: "Do it." }, sleep: { seconds: 3 }, transfer_to_Billing: {} }[name] ?? {
      id,
      isValid: dice.chance(0.95),
    };
    return { id, name, arguments: args };
  });
  const names = toolCalls.map(({ name, id }) => `${name} ${id}`).join(", ");
  ledger.tell(`the ${isNested ? "sub-agent" : "model"} calls ${names} for post ${post.number}`);
  return { role: "assistant", content: dice.pick(["", "One moment."]), toolCalls };
}
