export { withToolResults } from "@thenajs/context-window";
export { isPlainObject } from "./checks/json.js";
export { brand } from "./messages/brand.js";
export { type ErrorCode, hasCode } from "./messages/errors.js";
export { callerOf, isInside, parentPaths, toolCallPath } from "./messages/path.js";
export { filterText, type TextTransform } from "./plugin-kit/filter-text.js";
export { plainTool } from "./plugin-kit/plain-tool.js";
export { type ToolPattern, unmatchedPatterns } from "./plugin-kit/unmatched-patterns.js";
export { runInputRules } from "./run/options.js";
