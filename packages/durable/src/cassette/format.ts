import { type ChatTurn, is, type Message, messageOf } from "@thenajs/core";
import { parentPaths } from "@thenajs/core/plugin";
import type { Effects } from "../journal/effects.js";
import { checkVersion } from "../journal/format.js";
import type { SavedError, SavedOutput } from "../journal/values.js";
import { withoutRepairs } from "../legacy/cassettes.js";

const VERSION = 2;

/** What a call was given: a model's request, or a tool's name and arguments. Masked, plain JSON. */
export interface RecordedRequest {
  messages?: object[];
  [field: string]: unknown;
}

export interface RecordedCall extends Effects {
  path: string;
  /** Set for a model call. */
  agent?: string;
  request: RecordedRequest;
  /** How many attempts reached the model or the tool. Left out when it is 1. */
  attempts?: number;
  /** The model's reply. */
  turn?: ChatTurn;
  output?: SavedOutput;
  /** The tool's `ctx.callTool()` calls that have an output, in the order of those outputs. */
  called?: { path: string; name: string; written: unknown }[];
  error?: SavedError;
  /** The `error` was an interrupt that ended the run. */
  interrupt?: true | undefined;
  /** The call was aborted before it had an outcome. */
  aborted?: true | undefined;
}

export interface RecordedRun {
  prompt: string;
  /** A `digest` of the conversation that the run went on from, if any. */
  state?: string | undefined;
  /** The run's tags, if it had any. */
  tags?: Readonly<Record<string, string>> | undefined;
  /** Missing in the recordings that `legacy/cassettes.ts` describes. */
  repairable?: true;
  /** The messages of `handle.send()`, by the path of the model call that read them first. */
  sent?: Record<string, Message[]> | undefined;
  calls: RecordedCall[];
}

/** Stands for the messages from index `from` up to, but not including, `to` in the agent's previous request. */
type MessageRange = { same: [from: number, to: number] };

export function formatCassette(runs: RecordedRun[]): string {
  const previous = new Map<string, RecordedRequest>();
  const packed = runs.map(({ calls, ...input }) => ({
    ...input,
    calls: inTreeOrder(calls).map((call) => {
      if (call.agent === undefined) return call;
      const request = pack(call.request, previous.get(call.agent) ?? {});
      previous.set(call.agent, call.request);
      return { ...call, request };
    }),
  }));
  return `${JSON.stringify({ version: VERSION, runs: packed }, stableIds(), 2)}\n`;
}

export function parseCassette(bytes: Uint8Array, file: string): RecordedRun[] {
  const unreadable = (cause: unknown) =>
    new Error(`${file} is not a cassette, or is damaged (${messageOf(cause)}). Record it again.`, { cause });
  let cassette: { version?: unknown; runs: RecordedRun[] };
  try {
    cassette = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw unreadable(cause);
  }
  checkVersion(`The cassette ${file}`, cassette?.version, VERSION);
  if (!is.positiveCount.test(cassette?.version) || !Array.isArray(cassette.runs))
    throw unreadable(new Error("no version and runs"));
  try {
    const previous = new Map<string, RecordedRequest>();
    for (const call of cassette.runs.flatMap((run) => run.calls)) {
      if (!call.path || !call.request) throw new Error("a call has no path or no request");
      if (!(call.agent === undefined ? call.output : call.turn?.assistant) && !call.error && !call.aborted) {
        throw new Error(`the call at ${call.path} has no outcome`);
      }
      if (call.agent === undefined) continue;
      call.request = unpack(call.request, previous.get(call.agent) ?? {});
      previous.set(call.agent, call.request);
    }
    return cassette.runs.map(withoutRepairs);
  } catch (cause) {
    throw unreadable(cause);
  }
}

/** Leaves out what the agent's previous request already had. Without this, a cassette would grow quadratically. */
function pack({ messages = [], toolChoice, ...fields }: RecordedRequest, base: RecordedRequest): RecordedRequest {
  const earlier = base.messages ?? [];
  const places = new Map(earlier.map((message, index) => [textOf(message), index]));
  const packed: object[] = [];
  let range: MessageRange["same"] | undefined;
  for (const message of messages) {
    const place = places.get(textOf(message));
    const following = range && earlier[range[1]];
    if (range && following && textOf(following) === textOf(message)) range[1]++;
    else {
      range = place === undefined ? undefined : [place, place + 1];
      packed.push(range ? { same: range } : message);
    }
  }
  const changed = Object.entries(fields).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(base[name]),
  );
  return { ...Object.fromEntries(changed), toolChoice, messages: packed };
}

function unpack(request: RecordedRequest, base: RecordedRequest): RecordedRequest {
  const expand = (item: Partial<MessageRange>) => (item.same ? (base.messages ?? []).slice(...item.same) : [item]);
  // `toolChoice` is absent from most requests, so it is never taken from the previous one.
  const { toolChoice: _, ...inherited } = base;
  return { ...inherited, ...request, messages: (request.messages ?? []).flatMap(expand) };
}

const texts = new WeakMap<object, string>();

function textOf(message: object): string {
  const text = texts.get(message) ?? JSON.stringify(message);
  texts.set(message, text);
  return text;
}

/**
 * Groups the calls by branch, so that the file does not depend on how parallel branches interleaved. `calls` must be in
 * the order in which they began.
 */
function inTreeOrder(calls: RecordedCall[]): RecordedCall[] {
  const firstSeen = new Map<string, number>();
  const rankOf = (path: string) => {
    if (!firstSeen.has(path)) firstSeen.set(path, firstSeen.size);
    return String(firstSeen.get(path)).padStart(9, "0");
  };
  const keyed = calls.map((call) => ({ call, key: [...parentPaths(call.path), call.path].map(rankOf).join() }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ call }) => call);
}

/** A JSON replacer that renumbers tool call ids. Servers make them at random, so each recording would differ. */
function stableIds() {
  const aliases = new Map<string, string>();
  return function (this: object, key: string, value: unknown) {
    if (key === "turn" && "request" in this && "path" in this) {
      for (const { id } of (value as ChatTurn).assistant.toolCalls ?? []) {
        if (id && !aliases.has(id)) aliases.set(id, `taped_${aliases.size + 1}`);
      }
    }
    const isCallId = key === "toolCallId" || (key === "id" && "arguments" in this);
    if (!isCallId || typeof value !== "string" || !value) return value;
    // Keep an id that came from no reply. The caller or core made it, and will make the same one in a replay.
    if (!aliases.has(value)) aliases.set(value, value);
    return aliases.get(value);
  };
}
