import { skills } from "@thenajs/skills";
import { createApp } from "./shared.mjs";

const app = await createApp([skills()]);

export default () => app.run({ prompt: "Ship billing." });
