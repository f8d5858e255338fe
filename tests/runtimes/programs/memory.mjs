import { memory } from "@thenajs/memory";
import { createApp } from "./shared.mjs";

const app = await createApp([memory()]);

export default () => app.run({ prompt: "Ship billing." });
