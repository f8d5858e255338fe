import type { Connection } from "../model/source.js";
import { Icon } from "./icon.js";

const EXAMPLE = `await app.use(thenaFlow());
await app.run({ prompt: "Hello" });`;

export function Empty({ connection, hasRuns, linked }: { connection: Connection; hasRuns: boolean; linked: boolean }) {
  if (connection === "connecting") return <main className="empty" />;
  return (
    <main className="empty">
      <Icon name="logo" />
      {linked ? (
        <>
          <h1>This node is not here</h1>
          <p>Flow keeps only recent runs, and none across a restart. If the run wrote a report, open that:</p>
          <pre>npx @thenajs/flow report</pre>
          <a href="#view=graph">Show the newest run</a>
        </>
      ) : hasRuns ? (
        <>
          <h1>No run matches</h1>
          <p>
            Search looks in run ids, tags, prompts, answers, tools' arguments, errors, and the names of steps, models
            and tools.
          </p>
        </>
      ) : (
        <>
          <h1>{connection === "live" ? "Waiting for a run" : "Waiting for your app"}</h1>
          <p>Runs appear here as they happen, with what each plugin did to each call.</p>
          <pre>{EXAMPLE}</pre>
          <p>To open runs that wrote a report:</p>
          <pre>npx @thenajs/flow report</pre>
        </>
      )}
    </main>
  );
}
