import { type Budget, checkOptions, type FinishReason, is, isTags, type RunUsage } from "@thenajs/core";
import type { DurablePlugin, Question } from "@thenajs/durable";

/** Who made a request. A turn that it begins keeps `data`, `tags` and `budget` until it ends. */
export interface Caller<Data = unknown> {
  /** Whose threads the request may use, such as a user's id. */
  owner: string;
  /** Plain JSON with no secrets, as it is stored. */
  data?: Data | undefined;
  tags?: Readonly<Record<string, string>> | undefined;
  budget?: Budget | undefined;
}

/** A turn that has just paused or ended. */
export interface RestingTurn<Data = unknown> {
  /** Also the id of its run, and of its assistant message. */
  id: string;
  threadId: string;
  caller: Caller<Data>;
  status: "paused" | "done" | "stopped" | "failed";
  /** What the turn has spent, before its pauses too. */
  usage: RunUsage;
  finishReason: FinishReason | undefined;
}

interface ResolvedFile {
  data: Uint8Array;
  mediaType?: string;
}

export interface ChatOptions<Data = unknown, Stored = Data> {
  /** The app's `durable()`. Threads are kept in its store. */
  journal: DurablePlugin;
  /** Says who made the request. Return `undefined` for a 401. `body` has the extra fields that the browser sent. */
  authorize(
    request: Request,
    more: { body: Record<string, unknown> },
  ): Caller<Stored> | undefined | Promise<Caller<Stored> | undefined>;
  /** Makes `run.data` from the stored `data`, each time that a turn starts or resumes. `request` is absent on a resume. */
  data?(stored: Stored, turn: { owner: string; threadId: string; request: Request | undefined }): Data | Promise<Data>;
  /** Keeps this handler's threads and turns apart from another's in the same store. `basePath` by default. */
  name?: string | undefined;
  /** Where the routes are mounted. "/api/chat" by default. */
  basePath?: string | undefined;
  /** Whether this caller may answer this question from the browser. Without it, the browser may answer none. */
  canApprove?(question: Question, caller: Caller<Stored>): boolean | Promise<boolean>;
  /** Shows the model's reasoning. */
  reasoning?: boolean | undefined;
  /** Shows a tool's result as `{ content, data }`, and not as its content alone. */
  toolData?: boolean | undefined;
  /** Return false to hide a tool's call, progress and result. */
  showTool?(name: string): boolean;
  /**
   * The text to show for a failed tool or run. Return `undefined` for the generic one.
   * `tool` is the name of the tool that failed, and is undefined for a run.
   */
  errorText?(error: unknown, source: { tool: string | undefined }): string | undefined;
  /** Returns JSON to add to the `metadata` of a turn's assistant message. */
  messageMetadata?(turn: RestingTurn<Stored>): object | undefined | Promise<object | undefined>;
  /** Gives the content of a file that a message names by URL. Return `undefined` unless this caller may read that URL. */
  resolveFile?(url: string, caller: Caller<Stored>): ResolvedFile | undefined | Promise<ResolvedFile | undefined>;
  /** Gets the error of each failed turn or request. `console.error` by default. */
  onError?(error: unknown): void;
  /** Keeps a serverless function alive until the turn has ended. With it, the handler has no loop of its own. */
  waitUntil?(work: Promise<unknown>): void;
  /** The largest request body. 10 MB by default. */
  maxBodyBytes?: number | undefined;
  /** How often a stream sends a comment, so that proxies keep it open. 15 seconds by default. */
  keepAliveMs?: number | undefined;
}

export const OPTION_RULES = {
  journal: is.required(is.rule("what durable() returned", (journal) => typeof Object(journal).worker === "function")),
  data: is.function,
  name: is.rule("a name of 1 to 200 characters", (name) => is.text.test(name) && String(name).length <= 200),
  authorize: is.required(is.function),
  basePath: is.rule('a path such as "/api/chat"', (path) => typeof path === "string" && /^(\/[^?#]*)?$/.test(path)),
  canApprove: is.function,
  reasoning: is.boolean,
  toolData: is.boolean,
  showTool: is.function,
  errorText: is.function,
  messageMetadata: is.function,
  resolveFile: is.function,
  onError: is.function,
  waitUntil: is.function,
  maxBodyBytes: is.positiveCount,
  keepAliveMs: is.rule("whole milliseconds, 1 or more", (ms) => is.delay.test(ms) && ms !== 0),
};

/** Without a closing slash, unless it is the root. */
export const basePathOf = ({ basePath = "/api/chat" }: ChatOptions) => basePath.replace(/\/$/, "") || "/";

const CALLER_RULES = { owner: is.required(is.text), data: is.anything, tags: isTags, budget: is.object };

export const checkCaller = (caller: Caller) => checkOptions("What authorize() returned", caller, CALLER_RULES);

export function report(options: ChatOptions, error: unknown): void {
  try {
    (options.onError ?? console.error)(error);
  } catch (failure) {
    console.error(failure);
  }
}

/** An error's own message may hold secrets, so the browser sees only what `errorText` gives. */
export function textFor(options: ChatOptions, error: unknown, generic: string, tool?: string): string {
  try {
    const text = options.errorText?.(error, { tool });
    if (typeof text === "string" && text) return text;
  } catch (failure) {
    report(options, failure);
  }
  return generic;
}
