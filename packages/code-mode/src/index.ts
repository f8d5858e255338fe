export { type CodeModeOptions, codeMode } from "./code-mode.js";
