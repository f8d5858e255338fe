import { mcp } from "@thenajs/mcp";

const [server, ending] = process.argv.slice(2);
const plugin = mcp({ command: process.execPath, args: [server!, JSON.stringify({ stubborn: true })] });
await plugin.setup!();
const status = (await plugin.tools()).find(({ name }) => name === "status")!;
const { content }: any = await status.execute({}, {
  signal: new AbortController().signal,
  meta() {},
  progress() {},
} as any);
console.log(`${JSON.parse(content).pid}`);
if (ending === "exit") process.exit();
if (ending === "SIGKILL") process.kill(process.pid, ending);
await plugin.dispose!();
