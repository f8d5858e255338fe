// A run or a turn is a workflow, and each call of the model or the tool is a step. A thread is a table beside DBOS's own,
// which is read inside a step, so that no history is stored as a step's output.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { CONNECTIONS } from "./work.mjs";

export async function create({ work, pool, url }) {
  await pool.query(
    "CREATE TABLE turns (thread text, place integer, messages text NOT NULL, PRIMARY KEY (thread, place))",
  );

  async function readTurns(threadId) {
    if (!threadId) return [];
    const { rows } = await pool.query("SELECT messages FROM turns WHERE thread = $1 ORDER BY place", [threadId]);
    return rows.map(({ messages }) => JSON.parse(messages));
  }

  const answer = DBOS.registerWorkflow(async function answer(prompt, threadId) {
    const messages = [{ role: "user", content: prompt }];
    let turns;
    async function model() {
      turns ??= await readTurns(threadId);
      return work.model(turns.flat().concat(messages));
    }
    async function save() {
      turns ??= await readTurns(threadId);
      await pool.query("INSERT INTO turns VALUES ($1, $2, $3)", [threadId, turns.length, JSON.stringify(messages)]);
    }

    for (;;) {
      const reply = await DBOS.runStep(model, { name: "model" });
      messages.push(reply);
      if (!reply.toolCalls) break;
      const content = await DBOS.runStep(work.tool, { name: "tool" });
      messages.push({ role: "tool", toolCallId: reply.toolCalls[0].id, content });
    }
    if (threadId) await DBOS.runStep(save, { name: "save" });
    return messages.at(-1).content;
  });

  DBOS.setConfig({ name: "bench", systemDatabaseUrl: url, systemDatabasePoolSize: CONNECTIONS, logLevel: "error" });
  await DBOS.launch();
  return {
    run: (runId, prompt) => DBOS.withNextWorkflowID(runId, () => answer(prompt)),
    turn: (threadId, prompt) => answer(prompt, threadId),
    close: () => DBOS.shutdown(),
  };
}
