import type { ChatTurn } from "@thenajs/core";
import { checkVersion, VERSION } from "../journal/format.js";
import type { SavedError, SavedOutput } from "../journal/values.js";
import { ancestorsOf } from "../placement.js";

/** What a call was given: a model's request, or a tool's name and arguments. Masked, plain JSON. */
export interface Request {
  messages?: unknown[];
  [field: string]: unknown;
}

export interface Take {
  path: string;
  /** Set for a model call. */
  agent?: string;
  request: Request;
  /** How often it reached the model or the tool, if not once. */
  attempts?: number;
  turn?: ChatTurn;
  output?: SavedOutput;
  error?: SavedError;
  /** The `error` was an interrupt that ended the run. */
  interrupt?: true | undefined;
  /** The call was cut off before it had an outcome. */
  aborted?: true | undefined;
}

export interface TapedRun {
  prompt: string;
  calls: Take[];
}

/** In place of messages: those from `from` up to `to` in the agent's previous request. */
type Span = { same: [from: number, to: number] };

export function formatTape(runs: TapedRun[]): string {
  const previous = new Map<string, Request>();
  const packed = runs.map(({ prompt, calls }) => ({
    prompt,
    calls: inTreeOrder(calls).map((take) => {
      if (take.agent === undefined) return take;
      const request = pack(take.request, previous.get(take.agent) ?? {});
      previous.set(take.agent, take.request);
      return { ...take, request };
    }),
  }));
  return `${JSON.stringify({ version: VERSION, runs: packed }, steadyIds(), 2)}\n`;
}

export function parseTape(bytes: Uint8Array, file: string): TapedRun[] {
  const unreadable = (cause: unknown) =>
    new Error(`${file} is not a cassette, or is damaged (${(cause as Error).message}). Record it again.`, { cause });
  let tape: { version?: unknown; runs: TapedRun[] };
  try {
    tape = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw unreadable(cause);
  }
  checkVersion(`The cassette ${file}`, tape?.version);
  if (tape?.version !== VERSION || !Array.isArray(tape.runs)) throw unreadable(new Error("no version and runs"));
  try {
    const previous = new Map<string, Request>();
    for (const take of tape.runs.flatMap((run) => run.calls)) {
      if (!take.path || !take.request) throw new Error("a call has no path or no request");
      if (!(take.agent === undefined ? take.output : take.turn?.assistant) && !take.error && !take.aborted) {
        throw new Error(`the call at ${take.path} has no outcome`);
      }
      if (take.agent === undefined) continue;
      take.request = unpack(take.request, previous.get(take.agent) ?? {});
      previous.set(take.agent, take.request);
    }
  } catch (cause) {
    throw unreadable(cause);
  }
  return tape.runs;
}

/** Leaves out what the agent's previous request had, so that a tape grows in step with its run. */
function pack({ messages = [], ...fields }: Request, base: Request): Request {
  const earlier = base.messages ?? [];
  const places = new Map(earlier.map((message, index) => [textOf(message), index]));
  const packed: unknown[] = [];
  let span: Span["same"] | undefined;
  for (const message of messages) {
    const place = places.get(textOf(message));
    if (span && span[1] < earlier.length && textOf(earlier[span[1]]) === textOf(message)) span[1]++;
    else {
      span = place === undefined ? undefined : [place, place + 1];
      packed.push(span ? { same: span } : message);
    }
  }
  const changed = Object.entries(fields).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(base[name]),
  );
  return { ...Object.fromEntries(changed), messages: packed };
}

function unpack(request: Request, base: Request): Request {
  const expand = (item: unknown) =>
    (item as Span).same ? (base.messages ?? []).slice(...(item as Span).same) : [item];
  return { ...base, ...request, messages: (request.messages ?? []).flatMap(expand) };
}

const texts = new WeakMap<object, string>();

function textOf(message: unknown): string {
  const text = texts.get(message as object) ?? JSON.stringify(message);
  texts.set(message as object, text);
  return text;
}

/** Keeps each branch's calls together, however the branches took turns. `calls` are in the order they began. */
function inTreeOrder(calls: Take[]): Take[] {
  const firstSeen = new Map<string, number>();
  const rankOf = (path: string) => {
    if (!firstSeen.has(path)) firstSeen.set(path, firstSeen.size);
    return String(firstSeen.get(path)).padStart(9, "0");
  };
  const keyed = calls.map((take) => ({ take, key: [...ancestorsOf(take.path), take.path].map(rankOf).join() }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ take }) => take);
}

/** A JSON replacer that numbers the tool calls of replies, as servers give them random ids. */
function steadyIds() {
  const aliases = new Map<string, string>();
  return function (this: object, key: string, value: unknown) {
    if (key === "turn") {
      for (const { id } of (value as ChatTurn).assistant.toolCalls ?? []) {
        if (id && !aliases.has(id)) aliases.set(id, `taped_${aliases.size + 1}`);
      }
    }
    const isCallId = key === "toolCallId" || (key === "id" && "arguments" in this);
    if (!isCallId || typeof value !== "string" || !value) return value;
    // An id that no reply gave comes from the caller or from core, and will be the same in a replay.
    if (!aliases.has(value)) aliases.set(value, value);
    return aliases.get(value);
  };
}
