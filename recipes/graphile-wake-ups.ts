// Lets Graphile Worker carry the wake-ups, for a team that runs it already. Any queue with delayed jobs will do: a job
// only says "look at this run now", so it may come twice or early. This recipe needs a Postgres in DATABASE_URL.
import { type App, agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { type DurablePlugin, durable } from "@thenajs/durable";
import { postgres } from "@thenajs/store/postgres";
import { Logger, run } from "graphile-worker";

export async function graphileWorker(app: App, journal: DurablePlugin, connectionString: string) {
  const worker = journal.worker(app, { queue: "thena", concurrency: 10, pollMs: false });
  const runner = await run({
    connectionString,
    concurrency: 10,
    noHandleSignals: true,
    logger: new Logger(() => (level, message) => level === "error" && console.error(message)),
    // Finds the runs whose wake-up was lost, as when a process died between its write and its job.
    crontab: "* * * * * sweep ?jobKey=sweep",
    taskList: {
      sweep: () => worker.drain(),
      async wake(payload) {
        const { runId } = payload as { runId: string };
        const dueAt = await worker.take(runId);
        if (dueAt !== undefined) await wake(runId, dueAt);
      },
    },
  });

  async function wake(runId: string, dueAt: number) {
    await runner.addJob("wake", { runId }, { runAt: new Date(dueAt), jobKey: `${runId}@${dueAt}` });
  }
  // A process that only enqueues or answers needs this line too.
  const stopWaking = journal.onDue(({ runId, queue, dueAt }) => queue === "thena" && wake(runId, dueAt));

  return async function close() {
    await worker.close();
    stopWaking();
    await runner.stop();
  };
}

const url = process.env.DATABASE_URL;
if (!url) throw new Error("Set DATABASE_URL to a Postgres in which this recipe may create its tables.");
const store = postgres(url);
const journal = durable({ store });
const provider = scriptedProvider([
  { toolCalls: [{ name: "sleep", arguments: { seconds: 1 } }] },
  ({ messages }) => `Back again. ${messages.at(-1)?.content}`,
]);
const tools = [journal.sleepTool({ maxMs: 60_000 })];
const app = Thena.create(agent({ name: "Napper", provider, prompt: "Rest.", tools }));
await app.use(journal);
const close = await graphileWorker(app, journal, url);

const runId = await journal.enqueue({ prompt: "Take a nap." });
console.log((await journal.result(runId)).output);

await close();
await app.dispose();
await store.close();
