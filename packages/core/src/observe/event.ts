export type NodeKind = "workflow" | "loop" | "parallel" | "branch" | "agent" | "step" | "chat" | "tool";

/** How a node ended. `status` is `"ok"` for `"completed"`, and `"error"` for all the others. */
export type Outcome =
  "completed" | "failed" | "refused" | "crashed" | "cancelled" | "paused" | "stopped" | "not_reached";

/** One time that a call reached its provider or its tool. */
export interface AttemptRecord {
  /** The model's name, or the tool's. */
  name: string;
  provider?: string;
  /** Milliseconds from the start of the call. */
  startMs: number;
  durationMs: number;
  outcome: "completed" | "failed" | "cancelled";
  error?: string;
}

/** What a call or a run that has not ended is doing. It is masked as events are. */
export interface CallProgress {
  /** A tool's arguments. */
  input?: unknown;
  /** The plugin that holds the call now. It is known only where layers are recorded. */
  waitingIn?: string;
  /** The text that has streamed to the caller, less its last words, which may be the start of a secret. */
  text?: string;
  /** What `meta()` has written so far. */
  meta?: Readonly<Record<string, unknown>>;
}

/** Frozen. Starts and ends come in pairs, and children end before their parent. */
export interface ExecutionEvent {
  readonly phase: "start" | "end";
  readonly kind: NodeKind;
  readonly name: string;
  readonly runId: string;
  readonly id: string;
  readonly parentId?: string;
  readonly depth: number;
  /** Epoch milliseconds. */
  readonly time: number;
  readonly durationMs?: number;
  readonly status?: "ok" | "error";
  readonly error?: string;
  readonly errorName?: string;
  readonly outcome?: Outcome;
  /** On the `end` of a call that reached its provider or its tool. */
  readonly attempts?: readonly AttemptRecord[];
  /** On the `start` of a call or of the root, it tells what that is doing now. Once that has ended, it returns `undefined`. */
  progress?(): CallProgress | undefined;
  /** What `meta()` wrote, beside the runtime's own keys. Each value is masked when it is first read. */
  readonly data?: Readonly<Record<string, unknown>>;
}

/** What one plugin did to one call, or to the whole run: an item of `data.layers`, outermost first. */
export interface LayerRecord {
  plugin: string;
  selfMs: number;
  calledNext: boolean;
  changed: ("messages" | "tools" | "sampling" | "provider" | "tool" | "args" | "result")[];
  /** It called `next()`, and then answered from `beforeExecute`. */
  answered?: true;
  /** It threw an error that did not come from `next()`. */
  threw?: true;
}

export interface ReportNode {
  id: string;
  kind: NodeKind;
  name: string;
  /** Epoch milliseconds. */
  startedAt: number;
  durationMs: number;
  status: "ok" | "error";
  error?: string;
  errorName?: string;
  /** Older reports have neither `outcome` nor `attempts`. */
  outcome?: Outcome;
  attempts?: readonly AttemptRecord[];
  data: Record<string, unknown>;
  children: ReportNode[];
}

/** The content of `report.json`. */
export interface Report extends ReportNode {
  version: 2;
  runId: string;
}

/** The keys of `data` that hold prompts, replies, arguments and results. `report: { content: false }` omits them. */
export const CONTENT_KEYS = [
  "response",
  "reasoning",
  "toolCalls",
  "newMessages",
  "newToolSpecs",
  "input",
  "output",
  "attachments",
  "unsent",
  // From `durable()` and `guard()`. The reason of a question may quote what a tool was given.
  "waitsFor",
  "waitReason",
];
