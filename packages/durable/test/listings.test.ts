// Pages of `runs()` and `pending()` while tags and questions change.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { HOUR, newQueue, run, useClock } from "./queue.js";
import { agent, asksFor, call, spyTool } from "./setup.js";

const idsOf = async (listing) => (await listing).map(({ runId }) => runId);

test("one object of tags can be changed and used again", async () => {
  const { journal } = newQueue();
  const tags = { tenant: "" };
  for (tags.tenant of ["a", "b"]) await journal.enqueue({ ...run, runId: tags.tenant, tags });
  for (tags.tenant of ["a", "b"]) {
    expect(await idsOf(journal.runs({ tags }))).toEqual([tags.tenant]);
    expect(await idsOf(journal.runs({ tags: { ...tags } }))).toEqual([tags.tenant]);
  }
});

test("an open question has the tags that its run was given last", async () => {
  const { journal, work } = newQueue();
  const { app } = await work(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]));
  for (const team of ["a", "b"]) await app.run({ ...run, tags: { team } }).catch(() => {});
  expect(await journal.pending({ tags: { team: "b" } })).toMatchObject([{ tags: { team: "b" } }]);
  expect(await journal.pending({ tags: { team: "a" } })).toEqual([]);
});

describe("when a run's oldest question has expired", () => {
  /** Each run has an expired question. Those of `askedLater` also have a younger one, in that order. */
  async function asked(runIds: string[], askedLater: string[]) {
    const skip = useClock();
    const { journal, work } = newQueue();
    const define = (own) =>
      agent("A", asksFor([call("deploy"), call("ask")]), [
        spyTool("deploy"),
        own.tool({ name: "ask", description: "Asks.", schema: z.object({}) }),
      ]);
    const { app } = await work(define, { ask: [{ tool: "deploy", expireAfterMs: HOUR }, "ask"] });
    const drive = (runId) => app.run({ ...run, runId }).catch(() => skip(1000));
    for (const runId of runIds) await drive(runId);
    for (const runId of runIds) {
      const { id } = (await journal.pending(runId)).find(({ name }) => name === "ask");
      await journal.answer(id, true);
    }
    for (const runId of askedLater) await drive(runId);
    skip(HOUR);
    return journal;
  }

  test("a page still has the oldest questions", async () => {
    const journal = await asked(["r1", "r2"], ["r2", "r1"]);
    expect(await idsOf(journal.pending({ limit: 1 }))).toEqual(["r2"]);
  });

  test("a page has no question twice", async () => {
    const journal = await asked(["r1", "r2"], ["r1"]);
    expect(await idsOf(journal.pending({ limit: 2 }))).toEqual(["r1"]);
  });
});
