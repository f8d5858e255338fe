// Runs an agent on a cron schedule. Every process may call schedule(): the run's id comes from its time, so they all
// enqueue the same run. The next run is stored ahead of its time, so it is not missed if no process is up just then.
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { type DurablePlugin, durable, type EnqueueOptions } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import { Cron } from "croner";

export async function schedule(journal: DurablePlugin, name: string, pattern: string, run: EnqueueOptions) {
  const cron = new Cron(pattern, { timezone: "UTC" });
  async function enqueueNext() {
    const at = cron.nextRun();
    if (!at) return;
    const runId = `${name}-${at.getTime()}`;
    // Leave a run that is there: somebody may have aborted it, or an earlier release may have given it another prompt.
    await journal.input(runId).catch((error) => {
      if (error.code !== "run_unknown") throw error;
      return journal.enqueue({ ...run, runId, at });
    });
  }
  await enqueueNext();
  // Also try each minute, in case the store was down when the last run began.
  const ticks = [pattern, "* * * * *"].map(
    (when) => new Cron(when, { timezone: "UTC", catch: (error) => console.error(error) }, enqueueNext),
  );
  return () => {
    for (const tick of ticks) tick.stop();
  };
}

const journal = durable({ store: memory() });
const app = Thena.create(
  agent({ name: "Reporter", provider: scriptedProvider(() => "All is well."), prompt: "Report." }),
);
await app.use(journal);

// As two processes would.
const stops = [
  await schedule(journal, "yearly", "0 3 1 1 *", { prompt: "Sum up the year." }),
  await schedule(journal, "yearly", "0 3 1 1 *", { prompt: "Sum up the year." }),
];
console.log(`${(await journal.runs({ status: "queued" })).length} run waits for New Year`);

stops.push(await schedule(journal, "often", "* * * * * *", { prompt: "How are things?" }));
const worker = journal.worker(app);
const [first] = await journal.runs({ limit: 1 });
if (first) console.log((await journal.result(first.runId)).output);

for (const stop of stops) stop();
await worker.close();
await app.dispose();
