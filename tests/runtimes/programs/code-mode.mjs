import { codeMode } from "@thenajs/code-mode";
import { callThenRepeat, createApp } from "./shared.mjs";

const provider = callThenRepeat("run_code", { code: "return tools.deploy({ env: 'staging' })" });
const app = await createApp([codeMode({ tools: ["deploy"] })], { provider });

export default () => app.run({ prompt: "Ship billing." });
