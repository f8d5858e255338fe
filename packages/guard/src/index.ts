export { type Guard, guard } from "./guard.js";
export type { GuardOptions } from "./options.js";
export type { Answer, Approver, Question } from "./question.js";
export type { AskRule, GuardRule } from "./rules.js";
export { type TerminalOptions, terminalApprover } from "./terminal.js";
export type { Decision } from "./verdict.js";
