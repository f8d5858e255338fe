// What the window needs when a provider refuses a request as too long.
import type { History } from "./history.js";
import type { Message, WindowInvocation } from "./invocation.js";
import { withToolResults } from "./results.js";
import { longestWithin, shorten } from "./shorten.js";

/** One entry for each retry: the share of the last refused request's size that it may send. */
export const SHARES_TO_TRY = [0.75, 0.5, 0.25];
const SHORTEST_RESULT = 200;

/** The messages that follow the system ones in a request, and what was done to them. */
export interface Trimmed {
  messages: Message[];
  dropped: number;
  truncated: number;
  overflow: boolean;
}

/** Core's invocation has these fields too. One that a unit test builds may have none of them. */
interface FullInvocation extends WindowInvocation {
  provider?: { name: string; model: string };
  sampling?: object;
  toolChoice?: unknown;
  onToken?: unknown;
  onReasoning?: unknown;
  streamed?: boolean;
  attempt?<Turn>(next: () => Promise<Turn>, changes: object): Promise<Turn>;
}

/** Models differ in their windows, and agents in how much of a window their prompts and tools take. */
export const targetOf = ({ agent, provider }: FullInvocation) =>
  `${agent?.name}\n${provider?.name}\n${provider?.model}`;

/** Streamed text cannot be taken back, so a second answer must not follow it. */
export const mayCutFurther = (inv: FullInvocation, error: unknown) =>
  Object(error).code === "context_overflow" && !inv.streamed && !inv.signal?.aborted;

/**
 * Returns a function that makes the call again with other messages, if `inv` can repeat a call. Call this before
 * `next()`: inner layers change `inv`, and would otherwise make each change twice.
 */
export function resender<Turn>(inv: FullInvocation, next: () => Promise<Turn>) {
  const { attempt, tools, toolChoice, sampling, provider, output, onToken, onReasoning } = inv;
  if (!attempt) return undefined;
  const fields = { tools: tools?.slice(), toolChoice, sampling: { ...sampling }, provider, output, onToken };
  return (messages: Message[]) => {
    // If core has removed `inv.onReasoning` meanwhile, a layer is holding text back, so the reasoning stays off.
    const changes = { ...fields, messages, onReasoning: inv.onReasoning && onReasoning };
    return attempt.call(inv, next, changes) as Promise<Turn>;
  };
}

/** The last resort, when no message can be dropped: the tool results share what the others leave of `maxSize`. */
export function shortenResults(
  trimmed: Trimmed,
  maxSize: number,
  history: History,
  sizeOf: (messages: Message[]) => number,
): Trimmed {
  const lengths: number[] = [];
  const withoutResults = trimmed.messages.map((message) =>
    withToolResults(message, ({ content }) => {
      lengths.push(content.length);
      return "";
    }),
  );
  const longest = Math.max(longestWithin(lengths, maxSize - sizeOf(withoutResults)), SHORTEST_RESULT);
  let { truncated } = trimmed;
  const messages = trimmed.messages.map((message) => {
    const shortened = withToolResults(message, ({ content }) => shorten(content, longest));
    // A result that `maxCharsPerTool` has shortened is counted already.
    if (shortened !== message && !history.rows[history.sent.lastIndexOf(message)]?.shortened) truncated++;
    return shortened;
  });
  return { ...trimmed, messages, truncated };
}
