// A run as the page holds it: a tree of nodes, which runs.ts builds from events.
import type { CallProgress, ExecutionEvent, Message, NodeKind } from "@thenajs/core";

export interface RunNode {
  id: string;
  kind: NodeKind;
  name: string;
  run: Run;
  parent?: RunNode;
  children: RunNode[];
  depth: number;
  startedAt: number;
  startData: RunNode["data"];
  end?: ExecutionEvent;
  /** What the call is doing, until it ends. */
  progress?: CallProgress;
  data: Readonly<Record<string, unknown>>;
  /** Sums over this node and all below it. */
  total: { nodes: number; errors: number; tokens: number; costUsd: number };
}

export interface Run {
  runId: string;
  root: RunNode;
  /** The parts of a journalled run point at each other. See `parts.ts`. */
  resumes?: Run;
  resumedBy?: Run;
  /** In the order that they started. */
  nodes: RunNode[];
  /** The messages that the run's model calls sent, keyed by the number that core gives each message. */
  messages: Map<number, Message>;
  /** The same for the requests that a plugin answered. */
  unsentMessages: Map<number, Message>;
  /** The definitions of the tools that those requests offered, by number. */
  toolSpecs: Map<string, unknown>;
  /** The caller's prompt. */
  task?: string;
  /** The text that `search()` matches against, in lower case. */
  words: Set<string>;
  /** Whether the connection broke during this run, so that events may be missing. */
  cutOff: boolean;
  /** See `worthOf()`. */
  worth: number;
  lastTime: number;
  chars: number;
  /** Incremented on each change. The run is mutated in place, so views use this number as a memo dependency. */
  version: number;
}
