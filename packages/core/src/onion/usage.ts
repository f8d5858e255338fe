import { jsonSize } from "../checks/json.js";
import type { Message } from "../messages/message.js";
import type { ChatTurn, Usage } from "../messages/provider.js";
import type { ChatAttempt } from "./chat-attempt.js";

const CHARS_PER_TOKEN = 4;

/** Charges what one provider call spent to the run's budget, and adds it up for observers. */
export function chargeCall({ call, task, inv }: ChatAttempt, turn: Partial<ChatTurn>): void {
  const { meter, run } = task.frame;
  const usage = addUsage({}, turn.usage);
  if (task.span) call.spent = addUsage(usage, call.spent);
  // Some servers report no usage, or zeros. Without an estimate, `maxTokens` would never be reached.
  const isEstimated = !usage.promptTokens && !usage.completionTokens && meter.limitsTokens;
  if (!isEstimated) return void meter.charge(usage, inv.provider);
  run.app.warnOnce(
    `Provider "${inv.provider.name}" reports no token usage, so budget.maxTokens counts an estimate of ` +
      `${CHARS_PER_TOKEN} characters a token. Have the server report usage for an exact count.`,
  );
  const chars = inv.messages.concat(turn.assistant ?? []).reduce((sum, one) => sum + charsOf(one), sizeOf(inv.tools));
  meter.charge({ ...usage, promptTokens: Math.ceil(chars / CHARS_PER_TOKEN) }, inv.provider);
}

const charsOf = ({ content, reasoning, toolCalls }: Message) =>
  content.length + (reasoning?.length ?? 0) + (toolCalls ? sizeOf(toolCalls) : 0);

/** `jsonSize` is infinite for a value that nests too deep, which would spend any budget. */
function sizeOf(value: unknown): number {
  const size = jsonSize(value);
  return Number.isFinite(size) ? size : 0;
}

/** Adds `b` to `a`, ignoring any value of `b` that is negative or not finite: one NaN would switch a budget off. */
function addUsage(a: Usage, b: Usage | undefined): Usage {
  return {
    promptTokens: sum(a.promptTokens, b?.promptTokens),
    completionTokens: sum(a.completionTokens, b?.completionTokens),
    cachedTokens: sum(a.cachedTokens, b?.cachedTokens),
    cacheWriteTokens: sum(a.cacheWriteTokens, b?.cacheWriteTokens),
    costUsd: sum(a.costUsd, b?.costUsd),
  };
}

const sum = (x: number | undefined, y = -1) => (Number.isFinite(y) && y >= 0 ? (x ?? 0) + y : x);
