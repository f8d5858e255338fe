import { fits, heldCut, keptBy, type Limits, nextCut, pinsOf } from "./cut.js";
import { historyReader } from "./history.js";
import type { Message, WindowInvocation } from "./invocation.js";
import { isWithin, NO_LOAD, plus } from "./load.js";
import { type Measured, type Measurer, measurers } from "./measure.js";
import { memo } from "./memo.js";
import { type ContextWindowOptions, checkOptions } from "./options.js";
import { mayCutFurther, resender, SHARES_TO_TRY, shortenResults, type Trimmed, targetOf } from "./overflow.js";
import { shorten } from "./shorten.js";
import { summaries } from "./summaries.js";

type Middleware<Invocation> = <Turn>(inv: Invocation, next: () => Promise<Turn>) => Promise<Turn>;
/** A stand-in is the message, a notice or a summary, that is sent in place of the dropped messages. */
type StandInFor = (text: string) => Measured;

/**
 * Trims each request to fit the model's context window. The run's own history stays whole.
 * If the provider still refuses a request as too long, it cuts further and tries again.
 * The result is both a plugin and a chat middleware, so it also works as the `chat` of a plugin of your own.
 *
 * @example
 * await app.use(contextWindow({ maxChars: 80_000, trimTo: 0.6 }));
 */
export function contextWindow<Invocation extends WindowInvocation = WindowInvocation>(
  options: ContextWindowOptions<Invocation> = {},
): Middleware<Invocation> & { readonly name: string; chat: Middleware<Invocation> } {
  checkOptions(options);
  const {
    maxTurns = Infinity,
    maxChars = Infinity,
    maxTokens = Infinity,
    trimTo = 1,
    notice = "",
    summarize,
  } = options;
  const newMeasurer = measurers(options);
  const startRun = (measurer = newMeasurer()) => ({
    measurer,
    standInFor: standIns(measurer),
    readers: new Map<string, ReturnType<typeof historyReader>>(),
    summaries: summarize && summaries(summarize, Math.min(maxChars, maxTokens * 3)),
    /** By agent and model: the limit on size under which a refused request was accepted. */
    learntLimits: new Map<string, number>(),
  });
  const runs = new WeakMap<object, ReturnType<typeof startRun>>();
  const withNotice = (summary: string) => (notice && summary ? `${notice}\n\n${summary}` : notice || summary);

  const chat: Middleware<Invocation> = async (inv, next) => {
    const start = inv.messages.findIndex(({ role }) => role !== "system");
    if (start < 0) return next();
    const { measurer, standInFor, readers, summaries, learntLimits } = memo(runs, inv.run, startRun);
    const system = inv.messages.slice(0, start);
    const pinnedTools = (inv.tools ?? []).filter(({ pinned }) => pinned).map(({ name }) => name);
    const read = memo(readers, `${inv.agent?.name}\n${pinnedTools}`, () => historyReader(measurer, pinnedTools));
    const history = read(inv.messages, start);
    const fixedTokens = measurer.fixedTokens(system, inv);
    const sizeOf = (messages: Message[]) => messages.reduce((sum, one) => sum + measurer.measureWhole(one).size, 0);

    /** What is sent after the system messages. `learnt` is a limit on size that came from a provider's refusal. */
    async function trim(learnt = Infinity): Promise<Trimmed> {
      const limitsWith = (standIn?: Measured): Limits => ({
        maxTurns,
        maxChars,
        maxSize: learnt,
        maxTokens,
        trimTo,
        fixedTokens,
        standIn,
      });

      const pins = pinsOf(history, limitsWith());
      let cut = 0;
      let text = notice;
      if (!fits(history, 0, pins, limitsWith())) {
        if (summaries && !summaries.isSummarizer(inv)) {
          const covered = await summaries.cover(inv, history, (held, summary) =>
            nextCut(history, held, limitsWith(standInFor(withNotice(summary)))),
          );
          cut = covered.cut;
          text = withNotice(covered.text);
        } else {
          const limits = limitsWith(notice ? standInFor(notice) : undefined);
          cut = nextCut(history, heldCut(history, limits), limits);
        }
      }

      const overflow = !fits(history, cut, pins, limitsWith());
      const { kept, dropped, truncated } = keptBy(history, cut, pins);
      const hasRoom = (standIn: Measured) => overflow || fits(history, cut, pins, limitsWith(standIn));
      const messages = dropped ? fitStandIn(text, standInFor, hasRoom).concat(kept) : kept;
      let trimmed = { messages, dropped, truncated, overflow };
      if (overflow && pins.length > 0) {
        // The newest exchange does not fit, so `maxCharsPerTool` applies to its pinned results too.
        const rows = messages.map(measurer.measure);
        trimmed = {
          messages: rows.map(({ message }) => message),
          dropped,
          truncated: rows.reduce((sum, { shortened }) => sum + shortened, truncated),
          overflow: !isWithin(plus(NO_LOAD, rows), limitsWith()),
        };
      }
      return trimmed.overflow && learnt < Infinity ? shortenResults(trimmed, learnt, history, sizeOf) : trimmed;
    }

    function requestOf({ messages, dropped, truncated, overflow }: Trimmed): Message[] {
      if (dropped) inv.meta({ windowDropped: dropped });
      if (truncated) inv.meta({ windowTruncated: truncated });
      if (overflow) inv.meta({ windowOverflow: true });
      return system.concat(messages);
    }

    const target = targetOf(inv);
    let sent = await trim(learntLimits.get(target));
    if (sent.dropped || sent.truncated || sent.overflow) inv.messages = requestOf(sent);
    const resend = resender(inv, next);
    let learnt: number | undefined;
    let refusal: unknown;
    for (let retries = 0; ; retries++) {
      try {
        const turn = await (retries && resend ? resend(requestOf(sent)) : next());
        if (learnt !== undefined) learntLimits.set(target, learnt);
        return turn;
      } catch (error) {
        // A plugin that wraps the window gave it a `next` of its own, with which no call can be repeated.
        if (retries && Object(error).code === "next_wrapped") throw refusal;
        refusal = error;
        const share = SHARES_TO_TRY[retries];
        if (!resend || !share || !mayCutFurther(inv, error)) throw error;
        const refusedSize = sizeOf(sent.messages);
        learnt = Math.floor(refusedSize * share);
        sent = await trim(learnt);
        if (sizeOf(sent.messages) >= refusedSize) throw error;
        inv.meta({ windowRetries: retries + 1 });
      }
    }
  };
  // A function's `name` cannot be assigned. It is enumerable so that `{ ...contextWindow(), after }` keeps it.
  Object.defineProperty(chat, "name", { value: "contextWindow", enumerable: true });
  return Object.assign(chat, { chat });
}

/**
 * Gives the same message object for the same text, because inner layers and observers recognise messages by identity.
 */
function standIns(measurer: Measurer): StandInFor {
  const made = new Map<string, Measured>();
  // The role is "user", because some servers refuse a system message that is not first. `agent` shows that the caller
  // did not write it.
  return (content) =>
    memo(made, content, () => measurer.measure(Object.freeze({ role: "user", agent: "contextWindow", content })));
}

const SHORTEST_STAND_IN = 80;

/** Makes the stand-in. If it would break a limit, its text is halved until it fits, or else it is left out. */
function fitStandIn(text: string, standInFor: StandInFor, hasRoom: (standIn: Measured) => boolean): Message[] {
  if (!text.trim()) return [];
  for (let length = text.length; length >= Math.min(text.length, SHORTEST_STAND_IN); length >>= 1) {
    const standIn = standInFor(shorten(text, length));
    if (hasRoom(standIn)) return [standIn.message];
  }
  return [];
}
