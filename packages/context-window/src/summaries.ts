import { type History, lastRow, pinnedTask, rowAt } from "./history.js";
import type { WindowInvocation } from "./invocation.js";
import { keepSummary, readSummaries, type Summary } from "./notes.js";
import { type ContextWindowOptions, show } from "./options.js";
import { nextPiece, type Piece } from "./pieces.js";
import { storedContentOf } from "./results.js";

type Crypto = typeof import("node:crypto");
let loadedCrypto: Crypto | undefined;

/** A piece for `summarize` is as long as the window, within these bounds. */
const PIECE_CHARS = { least: 8_000, most: 100_000 };
/** A piece this short is not what makes the summariser's request too long. */
const SHORTEST_PIECE = 1_000;
/** Statuses with which a provider refuses the request itself, as a content filter does. It would do so every time. */
const REFUSALS = [400, 413, 422];

/** Finds or writes the summaries of one run. `windowChars` is about how much the window sends. */
export function summaries<Invocation extends WindowInvocation>(
  summarize: NonNullable<ContextWindowOptions<Invocation>["summarize"]>,
  windowChars: number,
) {
  let pieceChars = Math.min(Math.max(windowChars, PIECE_CHARS.least), PIECE_CHARS.most);
  /**
   * Each agent's last summary. The notes keep only a few, so the summaries of nested runs may have evicted it there.
   */
  const latest = new Map<string, Summary>();
  /** The summaries being written, so that parallel branches with the same history call `summarize` only once. */
  const pending = new Map<string, Promise<Summary>>();
  let hasWarned = false;
  const askingPaths = new Set<string>();

  async function ask(inv: Invocation, place: Omit<Summary, "text">, { dropped }: Piece, previous?: Summary) {
    askingPaths.add(inv.path);
    try {
      const text = await summarize({ dropped, previous: previous?.text || undefined }, inv);
      if (typeof text === "string") return { ...place, text: text.trim() ? text : (previous?.text ?? "") };
      throw new TypeError(`contextWindow(): "summarize" returned ${show(text)}. Return the summary as a string.`);
    } finally {
      askingPaths.delete(inv.path);
    }
  }

  async function askOnce(key: string, start: () => Promise<Summary>): Promise<Summary> {
    while (pending.has(key)) {
      // If the other call fails, try again here. The cause may apply to that call alone, such as its nested run's
      // budget.
      const shared = await pending.get(key)?.catch(() => undefined);
      if (shared) return shared;
    }
    const own = start();
    pending.set(key, own);
    return own.finally(() => pending.delete(key));
  }

  return {
    /** Whether this call runs inside `summarize`. Summarising its history too could recurse without end. */
    isSummarizer: ({ path }: Invocation) => [...askingPaths].some((asking) => path.startsWith(`${asking}/`)),

    /**
     * Returns the cut, and a summary of all that it drops. `cutFor` gives the cut that leaves room for a summary
     * `text`.
     */
    async cover(inv: Invocation, history: History, cutFor: (held: number, text: string) => number) {
      // Imported on first use, because core bundles this file and most apps never summarise.
      loadedCrypto ??= await import("node:crypto");
      const agent = inv.agent?.name ?? "";
      let summary = bestMatch(loadedCrypto, history, [...readSummaries(inv.run.notes), latest.get(agent)]);
      if (summary) keepSummary(inv.run.notes, summary);
      // A summary's size is known only once it is written. A long one may need a deeper cut, and so another summary.
      for (let cut = summary?.cut ?? 0; ; ) {
        if (summary) latest.set(agent, summary);
        const previous = summary;
        const text = previous?.text ?? "";
        cut = cutFor(cut, text);
        const piece = nextPiece(history, cut, previous, pieceChars);
        if (piece.dropped.length === 0) return { cut, text };
        const hash = hashOf(loadedCrypto, history, piece.cut);
        const place = { cut: piece.cut, hash, task: pinnedTask(history, piece.cut), agent };
        try {
          summary = await askOnce(`${hash} ${place.task}`, () => ask(inv, place, piece, previous));
        } catch (error) {
          const { name, message, code, status, retryable } = Object(error);
          // Anything else is a bug, or is meant to end the run, as a budget's error is.
          if (name !== "ProviderError" || inv.signal.aborted) throw error;
          if (code === "context_overflow" && piece.chars > SHORTEST_PIECE) {
            pieceChars = piece.chars >> 1;
            continue;
          }
          inv.meta({ windowSummaryError: message });
          // With the summary left where it is, the next call asks for these messages again.
          if (retryable) return { cut, text };
          // The run goes on, so a wrong key or model name would otherwise go unnoticed.
          const warning = `contextWindow() could not write a summary, and goes on without: ${message}`;
          if (!hasWarned) process.emitWarning(warning, "ThenaWarning");
          hasWarned = true;
          const isPieceRefused = code ? code === "context_overflow" : REFUSALS.includes(status);
          if (!isPieceRefused) return { cut, text };
          // Skip a piece that can never be summarised, or no later one would be either.
          summary = { ...place, text };
        }
        keepSummary(inv.run.notes, summary, previous?.agent === agent ? previous : undefined);
      }
    },
  };
}

/** Of the summaries whose hash matches the start of this history, the one that covers the most messages. */
function bestMatch(crypto: Crypto, history: History, candidates: (Summary | undefined)[]): Summary | undefined {
  return candidates
    .filter((summary) => summary !== undefined)
    .sort((a, b) => b.cut - a.cut || a.task - b.task)
    .find(({ cut, hash }) => cut <= lastRow(history).newest && hash === hashOf(crypto, history, cut));
}

/**
 * The hash of the first `length` messages. Each row's hash includes the one before, so each message is hashed only
 * once. The hash is stored in `state`: if its recipe changes, no stored summary matches any more.
 */
function hashOf({ createHash }: Crypto, history: History, length: number): string {
  let at = length;
  while (at > 0 && !rowAt(history, at - 1).hash) at--;
  let hash = history.rows[at - 1]?.hash ?? "";
  for (; at < length; at++) {
    const row = rowAt(history, at);
    const { role, toolCalls = [] } = row.message;
    const said = [hash, role, storedContentOf(row.message), toolCalls.map((call) => [call.name, call.arguments])];
    hash = createHash("sha256").update(JSON.stringify(said)).digest("base64url");
    row.hash = hash;
  }
  return hash;
}
