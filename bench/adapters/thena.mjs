export { createThena as create } from "../thena-app.mjs";

export const packages = ["@thenajs/core", "zod"];
export const layers = "plugins with chat and tool middleware";
