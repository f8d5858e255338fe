import { spawn } from "node:child_process";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { askingServer } from "./asking-server.mjs";
import { testServer } from "./server.mjs";

const { stubborn, helper, banner, onProbe, asking, ...options } = JSON.parse(process.argv[2] ?? "{}");
// The process ignores SIGTERM, but exits after a minute, so that a failed test does not leave it running.
const LINGER = `process.on("SIGTERM", () => {}); setTimeout(() => {}, 60_000);`;

if (stubborn) new Function(LINGER)();
if (helper) {
  const child = spawn(process.execPath, ["-e", LINGER], { stdio: ["ignore", "inherit", "inherit"] });
  child.unref();
  process.env.HELPER_PID = child.pid;
}
if (banner) process.stdout.write('\uFEFFListening!\r\n\r\n{"level":"info"}\n');
const transport = new StdioServerTransport();
await (asking ? askingServer() : testServer({ ...options, die: () => process.exit(3) })).connect(transport);

const { onmessage } = transport;
transport.onmessage = (message) => {
  if (message.method !== "server/discover" || !onProbe) onmessage(message);
  else if (onProbe === "exit") process.exit(1);
};
