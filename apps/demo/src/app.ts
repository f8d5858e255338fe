import { cache } from "@thenajs/cache";
import { type AppOptions, agent, contextWindow, type Provider, Thena } from "@thenajs/core";
import { guard } from "@thenajs/guard";
import { deployTool, gitTools } from "./tools.js";

const prompt = `You prepare releases. Read the log, the diffs that matter and the TODOs, then draft release notes in
Markdown. Deploy them; if a deploy is refused, follow the reason given. Answer with the notes and where they went.`;

export async function createApp(repository: string, provider: Provider, options: AppOptions = {}) {
  const releaser = agent({
    name: "Releaser",
    provider,
    prompt,
    tools: [...gitTools(repository), deployTool()],
    maxRounds: 20,
  });

  const reason = "Production needs a person's sign-off. Deploy to staging instead.";
  const app = Thena.create(releaser, options);
  await app.use(guard({ deny: [{ tool: "deploy", when: ({ args }) => args.env === "production", reason }] }));
  await app.use(contextWindow({ maxChars: 60_000, maxCharsPerTool: 4_000, trimTo: 0.6 }));
  await app.use(cache());
  return app;
}
