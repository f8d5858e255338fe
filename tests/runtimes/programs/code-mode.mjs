import { codeMode } from "@thenajs/code-mode";
import { createApp } from "./shared.mjs";

const app = await createApp([codeMode()]);

export default () => app.run({ prompt: "Ship billing." });
