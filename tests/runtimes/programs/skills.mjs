import { skills } from "@thenajs/skills";
import { callThenRepeat, createApp } from "./shared.mjs";

// The agent has no tool of its own, so its answer can come only from skills/shipping/SKILL.md.
const provider = callThenRepeat("load_skill", { name: "shipping" });
const app = await createApp([skills({ dir: "skills" })], { provider, tools: [] });

export default () => app.run({ prompt: "Ship billing." });
