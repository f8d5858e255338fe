import { type AttemptRecord, CONTENT_KEYS, type ExecutionEvent, type LayerRecord, type Outcome } from "./event.js";
import type { Observer } from "./observation.js";
import { printable } from "./printable.js";

export type LogOption = boolean | "verbose" | ((event: ExecutionEvent) => unknown);

const NOT_BADGES = new Set([
  ...CONTENT_KEYS,
  ...["provider", "model", "finishReason", "promptTokens", "completionTokens", "cachedTokens", "costUsd"],
  ...["cacheWriteTokens", "responseId", "responseModel", "firstChunkMs"],
  ...["prompt", "newMessagesFrom", "tools", "sampling", "layers", "toolCallId", "isError"],
  ...["toolChoice", "toolSpecs", "journalBegan"],
]);
/** A whole request is too long even for the verbose log. */
const REQUEST_KEYS = ["newMessages", "newToolSpecs", "unsent"];
const COLOURS = { dim: 2, red: 31, green: 32, yellow: 33 };
/** The mark that begins a node's line, its colour, and a word where the mark alone does not tell the outcome. */
const ENDINGS: Record<Outcome, [mark: string, colour: number, word?: string]> = {
  completed: ["✓", COLOURS.green],
  failed: ["✗", COLOURS.red],
  refused: ["✗", COLOURS.red, "refused"],
  crashed: ["✗", COLOURS.red, "crashed"],
  stopped: ["✗", COLOURS.yellow, "stopped"],
  paused: ["‖", COLOURS.yellow, "paused"],
  cancelled: ["–", COLOURS.dim, "cancelled"],
  not_reached: ["–", COLOURS.dim, "not reached"],
};
const RUN_COLOURS = [34, 35, 36, 94, 95, 96];
const LEAVES = ["chat", "tool", "step"];

const clip = (value: unknown, most: number) => {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return printable(text.length > most ? `${text.slice(0, most)}…` : text);
};
const duration = (ms: number) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)}ms` : `${(ms / 1000).toFixed(1)}s`);

/** One run's log: a tree on stderr, line by line as it happens. */
export function logger(option: Exclude<LogOption, false>): Observer {
  if (typeof option === "function") return { name: "log", onEvent: (event) => option(event) };

  const coloured = process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const paint = (colour: number, text: string) => (coloured && text ? `\x1b[${colour}m${text}\x1b[0m` : text);
  const open = new Map<string | undefined, { start: ExecutionEvent; shown: boolean }>();
  /** The node that a reader would take for the parent of the next line, going by the indent. */
  let current: string | undefined;

  function write({ runId, depth }: ExecutionEvent, parts: string[]): void {
    const tag = /^[\da-f-]{36}$/.test(runId) ? runId.slice(0, 8) : runId;
    const colour = RUN_COLOURS[Buffer.from(runId).reduce((sum, byte) => sum + byte) % RUN_COLOURS.length] as number;
    const indent = paint(COLOURS.dim, "│ ".repeat(depth));
    process.stderr.write(`${paint(colour, tag)} ${indent}${parts.filter(Boolean).join(" ")}\n`);
  }

  function heading(event: ExecutionEvent, mark: string): string[] {
    const parent = open.get(event.parentId)?.start;
    // Lines of parallel branches are mixed, so name the parent where the indent alone would suggest another.
    const elsewhere = parent && current !== parent.id && current !== event.id;
    const place = elsewhere ? paint(COLOURS.dim, `(in ${clip(parent.name, 40)})`) : "";
    return [mark, paint(COLOURS.dim, event.kind), event.name === event.kind ? "" : clip(event.name, 64), place];
  }

  function show(id: string | undefined): void {
    const node = open.get(id);
    if (!node || node.shown) return;
    node.shown = true;
    write(node.start, heading(node.start, "▸"));
    current = id;
  }

  function end(event: ExecutionEvent): void {
    const { data = {}, durationMs = 0, outcome = "completed", attempts = [] } = event;
    const [mark, colour, word] = ENDINGS[outcome];
    // These nodes carry the error of whatever ended the run, which is printed on that node's line or on the root's.
    const isBystander = event.depth > 0 && ["paused", "cancelled", "not_reached"].includes(outcome);
    const error = isBystander ? undefined : event.error;
    write(event, [
      ...heading(event, paint(colour, mark)),
      paint(COLOURS.dim, [duration(durationMs), ...spending(data)].join(" · ")),
      ...badges(data).map((badge) => paint(COLOURS.yellow, `[${badge}]`)),
      paint(colour, [word, clip(error ?? "", 200)].filter(Boolean).join(": ")),
    ]);
    if (attempts.length > 1)
      for (const line of attempts.map(attemptLine)) write(event, [" ", paint(COLOURS.dim, line)]);
    current = event.parentId;
    open.delete(event.id);
    if (option === "verbose") for (const line of details(data)) write(event, [" ", paint(COLOURS.dim, line)]);
  }

  return {
    name: "log",
    onEvent(event) {
      if (event.phase === "end") return end(event);
      // A call is printed once, when it ends. If a nested run starts inside it, it is also printed now, as a heading.
      show(event.parentId);
      open.set(event.id, { start: event, shown: false });
      if (!LEAVES.includes(event.kind)) show(event.id);
    },
  };
}

function attemptLine({ name, outcome, durationMs, error }: AttemptRecord, index: number): string {
  return `attempt ${index + 1} ${clip(name, 64)} ${duration(durationMs)} ${outcome}${error ? `: ${clip(error, 200)}` : ""}`;
}

function spending({ promptTokens, completionTokens, costUsd }: Record<string, unknown>): string[] {
  const tokens = typeof promptTokens === "number" ? [`${promptTokens}+${Number(completionTokens ?? 0)} tokens`] : [];
  return typeof costUsd === "number" ? [...tokens, `$${Number(costUsd.toPrecision(3))}`] : tokens;
}

/** What plugins wrote with `meta()`. Falsy values, such as `cacheHit: false`, are left out. */
function badges(data: Record<string, unknown>): string[] {
  return Object.keys(data)
    .filter((key) => !NOT_BADGES.has(key) && data[key])
    .map((key) => {
      const value = data[key];
      const shown = typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;
      return value === true ? clip(key, 40) : `${clip(key, 40)}: ${clip(shown, 40)}`;
    });
}

function details(data: Record<string, unknown>): string[] {
  const content = CONTENT_KEYS.filter(
    (key) => !REQUEST_KEYS.includes(key) && data[key] && (data[key] as []).length !== 0,
  );
  const layers = (Array.isArray(data.layers) ? data.layers : []) as LayerRecord[];
  const hasResult = "response" in data || "output" in data;
  return [
    ...content.map((key) => `${key}: ${clip(data[key], 500)}`),
    ...layers.map(({ plugin, selfMs, calledNext, changed, answered, threw }) => {
      const ended = hasResult && (answered || !calledNext) ? " answered" : "";
      const did = [changed.length ? ` changed ${changed.join(", ")}` : "", threw ? " threw" : ended];
      return `layer ${clip(plugin, 40)} ${duration(selfMs)}${did.join("")}`;
    }),
  ];
}
