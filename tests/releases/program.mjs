// A user's program that stores things and opens them. builds.ts runs it on a release and on this build, so it may use
// only what every release has. Usage: node program.mjs <action> <settings as JSON>. It prints the result as JSON.
import { Agent, Thena, tool } from "@thenajs/core";
import { z } from "zod";

const [action, json] = process.argv.slice(2);
const { api, url, dir, redis, ...settings } = JSON.parse(json);

const common = { apiKey: "key", sampling: { maxTokens: 4096 }, pricing: { input: 3, output: 15 } };
const openai = async (options) =>
  (await import("@thenajs/openai")).openai({ ...common, model: "gpt-5-mini", baseURL: `${url}/v1`, ...options });
const PROVIDERS = {
  "Chat Completions": () => openai({}),
  Responses: () => openai({ api: "responses", extraBody: { reasoning: { effort: "low" } } }),
  async Messages() {
    const { anthropic } = await import("@thenajs/anthropic");
    return anthropic({ ...common, model: "claude-sonnet-4-6", baseURL: url, thinking: { type: "adaptive" } });
  },
};

/** The tools that really ran in this process. */
const ran = [];
const cityTool = (name, answer) =>
  tool({
    name,
    description: "Takes a city.",
    schema: z.object({ city: z.string() }),
    execute({ city }) {
      ran.push(name);
      return `${answer} ${city}.`;
    },
  });

const trip = {
  prompt: "Book this city if it is sunny.",
  attachments: [{ mediaType: "image/png", data: "iVBORw0KGgo=" }],
  state: { memory: ["Zoë likes trains."] },
  budget: { maxChatCalls: 10 },
};

async function appWith(...plugins) {
  const tools = [cityTool("weather", "Sunny in"), cityTool("book", "Booked")];
  const app = Thena.create(Agent({ provider: await PROVIDERS[api](), prompt: "Plan trips.", tools })(class Planner {}));
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

async function run(options, ...plugins) {
  const app = await appWith(...plugins);
  const handle = app.run(options);
  try {
    return { output: await handle, state: handle.state, usage: handle.usage, ran };
  } finally {
    await app.dispose();
  }
}

/** A journal, and a guard that asks before `book`. */
async function approvals() {
  const { durable, RunPaused } = await import("@thenajs/durable");
  const { guard } = await import("@thenajs/guard");
  const journal = durable(redis ? { redis } : { dir });
  return { journal, RunPaused, plugins: [journal, guard({ ask: ["book"], approve: journal.approver })] };
}

async function withJournal(work) {
  const { journal } = await approvals();
  return work(journal).finally(() => journal.dispose());
}

async function withQueue(work) {
  const { client } = await import("@thenajs/durable/bullmq");
  return withJournal(async (journal) => {
    const runs = client({ redis, journal });
    return work(runs).finally(() => runs.close());
  });
}

const actions = {
  run: (options) => run({ ...trip, ...options }),
  followUp: ({ state }) => run({ prompt: "Thanks.", state }),

  async pause({ runId }) {
    const { plugins, RunPaused } = await approvals();
    return run({ ...trip, runId }, ...plugins).catch((error) => {
      if (!(error instanceof RunPaused)) throw error;
      return { questions: error.questions, ran };
    });
  },
  inspect: ({ runId }) =>
    withJournal(async (journal) => ({
      runs: await journal.runs(),
      input: await journal.input(runId),
      pending: await journal.pending(),
    })),
  pending: () => withJournal((journal) => journal.pending()),
  answer: ({ id, decision }) => withJournal((journal) => journal.answer(id, decision)),
  async resume({ runId }) {
    const { journal, plugins } = await approvals();
    return run(await journal.input(runId), ...plugins);
  },

  async cassette({ mode }) {
    const { cassette } = await import("@thenajs/durable");
    return run(trip, cassette({ file: `${dir}/cassette.json`, mode }));
  },

  async cache({ entries = {} }) {
    const { cache } = await import("@thenajs/cache");
    const store = new Map(Object.entries(entries));
    const plugin = cache({ store, scope: "global", tools: ["weather"] });
    return { ...(await run(trip, plugin)), stats: plugin.stats(), entries: Object.fromEntries(store) };
  },

  enqueue: ({ data }) => withQueue((runs) => runs.enqueue({ ...trip, data })),
  result: ({ runId }) => withQueue((runs) => runs.result(runId)),
  async work({ runId }) {
    const { worker } = await import("@thenajs/durable/bullmq");
    const { journal } = await approvals();
    const app = await appWith(journal);
    let data;
    const working = worker(app, { redis, journal, data: (enqueued) => (data = enqueued) });
    const result = await actions.result({ runId });
    await working.close();
    await app.dispose();
    return { result, data, ran };
  },
};

console.log(JSON.stringify(await actions[action](settings)));
