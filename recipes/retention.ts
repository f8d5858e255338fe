// Erases the runs that ended long ago, with their prompts, results and data. Call it once a day, from any process.
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { type DurablePlugin, durable } from "@thenajs/durable";
import { memory } from "@thenajs/store";

export async function forgetEndedBefore(journal: DurablePlugin, updatedBefore: number): Promise<number> {
  let forgotten = 0;
  for (const status of ["done", "failed"] as const) {
    let after: string | undefined;
    do {
      const page = await journal.runs({ status, updatedBefore, after, limit: 100 });
      for (const { runId } of page) {
        // forget() refuses a failed run that somebody has enqueued again since it was listed.
        await journal.forget(runId).then(() => forgotten++, console.error);
      }
      after = page.at(-1)?.runId;
    } while (after);
  }
  return forgotten;
}

const DAY = 86_400_000;
const journal = durable({ store: memory() });
const app = Thena.create(agent({ name: "Helper", provider: scriptedProvider(() => "Done."), prompt: "Help." }));
await app.use(journal);

await app.run({ runId: "ended", prompt: "Help." });
await journal.enqueue({ runId: "waiting", prompt: "Help.", at: Date.now() + 60 * DAY });

const KEEP_MS = 30 * DAY;
console.log(`today: ${await forgetEndedBefore(journal, Date.now() - KEEP_MS)} forgotten`);
console.log(`in 31 days: ${await forgetEndedBefore(journal, Date.now() + 31 * DAY - KEEP_MS)} forgotten`);
console.log(`left: ${(await journal.runs()).map(({ runId }) => runId)}`);
await app.dispose();
