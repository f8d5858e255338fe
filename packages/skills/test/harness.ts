import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { onTestFinished, vi } from "vitest";

export const skillMd = (name, body = `Do ${name}.`) => `---\nname: ${name}\ndescription: For ${name}.\n---\n${body}\n`;
export const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });

export function write(dir, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

export function folderWith(files) {
  const dir = mkdtempSync(join(tmpdir(), "thena-skills-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

export function warnings() {
  const seen: string[] = [];
  const spy = vi.spyOn(process, "emitWarning").mockImplementation((warning) => void seen.push(String(warning)));
  onTestFinished(() => spy.mockRestore());
  return seen;
}

export async function appOf(provider, plugins, tools: any[] = []) {
  const app = Thena.create(agent({ name: "Worker", provider, prompt: "Work.", tools, maxRounds: 50 }));
  onTestFinished(() => app.dispose());
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

/** An app whose model makes the call that the prompt holds, and answers with its result. */
export async function reader(...plugins) {
  const provider = scriptedProvider(({ messages }) => {
    const { role, content, isError } = messages.at(-1)!;
    return role === "tool" ? `${isError ? "Error: " : ""}${content}` : JSON.parse(content);
  });
  const app = await appOf(provider, plugins);
  const run = (turn) => app.run({ prompt: JSON.stringify(turn) });
  return {
    load: (name) => run(call("load_skill", { name })),
    read: (name, path) => run(call("read_skill_file", { name, path })),
    async listed() {
      await run("Hello.");
      return provider.requests.at(-1)?.tools[0]?.description.split("\n").slice(1);
    },
  };
}
