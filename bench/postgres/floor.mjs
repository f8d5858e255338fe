// A hand-written loop with a row for each reply, each start of a tool, and each result. That is enough to repeat no tool
// after a crash. It has no lease, status or listing.
export async function create({ work, pool }) {
  await pool.query(
    "CREATE TABLE steps (owner text, place integer, messages text NOT NULL, PRIMARY KEY (owner, place))",
  );

  async function answer(owner, prompt, rows) {
    const history = rows.flatMap(({ messages }) => JSON.parse(messages));
    let place = rows.length;
    const save = (...messages) =>
      pool.query("INSERT INTO steps VALUES ($1, $2, $3)", [owner, place++, JSON.stringify(messages)]);

    const unsaved = [{ role: "user", content: prompt }];
    history.push(...unsaved);
    for (;;) {
      const reply = work.model(history);
      await save(...unsaved.splice(0), reply);
      if (!reply.toolCalls) return reply.content;
      // A row with no message says that the tool has started.
      await save();
      const result = { role: "tool", toolCallId: reply.toolCalls[0].id, content: await work.tool() };
      await save(result);
      history.push(reply, result);
    }
  }

  return {
    run: (runId, prompt) => answer(runId, prompt, []),
    async turn(threadId, prompt) {
      const { rows } = await pool.query("SELECT messages FROM steps WHERE owner = $1 ORDER BY place", [threadId]);
      return answer(threadId, prompt, rows);
    },
  };
}
