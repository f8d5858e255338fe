import type { CallProgress, ExecutionEvent } from "@thenajs/core";
import { NEWEST_SHARE, WORTH, worthOf } from "../../src/worth.js";
import { costOf, isCall, tokensOf, waitsOf } from "./data.js";
import { textOf } from "./format.js";
import { continues, lastPartOf, partsOf } from "./parts.js";
import { keepNumbered, newMessagesOf } from "./request.js";
import { failsHere, outcomeOf } from "./status.js";
import { tagsOf } from "./tags.js";
import type { Run, RunNode } from "./tree.js";

/** Builds run trees from events. A duplicate event is ignored, so the server may resend events after a reconnection. */
export class Runs {
  readonly nodes = new Map<string, RunNode>();
  readonly all = new Set<Run>();
  /** How many runs were forgotten, by the server before this page was opened or by the page since. */
  forgotten = 0;
  /** The runs of each `runId`, the oldest first. */
  private readonly byRunId = new Map<string, Set<Run>>();
  private chars = 0;

  /** `chars` is the event's share of the size of its WebSocket frame, which `trim()` counts against `maxChars`. */
  add(event: ExecutionEvent, chars = 0): void {
    const known = this.nodes.get(event.id);
    if (known && event.phase === "start" && !known.parent) setCutOff(known.run, false);
    const node = event.phase === "start" ? !known && this.start(event) : known && !known.end && finish(known, event);
    if (!node) return;
    if (node.end && !node.parent) this.join(node.run);
    node.run.worth = Math.max(node.run.worth, worthOf(event));
    node.run.lastTime = Math.max(node.run.lastTime, event.time);
    node.run.chars += chars;
    node.run.version++;
    this.chars += chars;
  }

  /**
   * Marks runs as cut off when the connection breaks. After a reconnection the server resends each run that it still
   * has, and the root's start event clears the mark.
   */
  markCutOff(): void {
    for (const run of this.all) {
      if (run.root.end) continue;
      setCutOff(run, true);
      // What a call was waiting for is no longer known. A new `data` object drops its cached caption.
      for (const node of run.nodes)
        if (node.progress) Object.assign(node, { progress: undefined, data: { ...node.data } });
    }
  }

  setProgress({ id, ...progress }: CallProgress & { id: string }): void {
    const node = this.nodes.get(id);
    if (!node || node.end) return;
    node.progress = progress;
    // Always a new object, because captions are cached by it.
    node.data = { ...progress.meta, ...node.startData, ...(progress.input !== undefined && { input: progress.input }) };
    addArguments(node);
    if (!node.parent) this.join(node.run);
    node.run.version++;
  }

  /** Evicts runs until both limits are met: those of least worth first, then the oldest. It spares `shown`. */
  trim(maxRuns: number, maxChars: number, shown: Run[]): void {
    const fits = () => this.all.size <= maxRuns && this.chars <= maxChars;
    if (fits()) return;
    const spared = shown.map(lastPartOf);
    const runs = [...this.all].slice(0, -1).filter((run) => !spared.includes(lastPartOf(run)));
    let newestChars = 0;
    const isPastNewest = (run: Run, index: number) => {
      newestChars += run.chars;
      return runs.length - index > maxRuns * NEWEST_SHARE || newestChars > maxChars * NEWEST_SHARE;
    };
    const newest = runs.splice(runs.findLastIndex(isPastNewest) + 1);
    const worth = (run: Run) => (run.root.end ? run.worth : WORTH.failed);
    for (const run of [...runs.sort((a, b) => worth(a) - worth(b)), ...newest]) {
      if (fits()) return;
      this.evict(run);
    }
  }

  private evict(run: Run): void {
    if (run.resumedBy) run.resumedBy.resumes = undefined;
    // A paused run goes with its resume. Alone, it would seem to be waiting still.
    for (const part of partsOf(run)) {
      if (!this.all.delete(part)) continue;
      this.forgotten++;
      this.chars -= part.chars;
      for (const node of part.nodes) this.nodes.delete(node.id);
      const namesakes = this.byRunId.get(part.runId);
      namesakes?.delete(part);
      if (namesakes?.size === 0) this.byRunId.delete(part.runId);
    }
  }

  /** Joins a run to the part before it. Only the root's meta tells which that is, so this waits for progress or the end. */
  private join(run: Run): void {
    if (run.resumes) return;
    const namesakes = [...(this.byRunId.get(run.runId) ?? [])];
    const earlier = namesakes
      .slice(0, namesakes.indexOf(run))
      .findLast((other) => !other.resumedBy && continues(run, other));
    if (!earlier) return;
    run.resumes = earlier;
    earlier.resumedBy = run;
    earlier.version++;
  }

  private start({ id, parentId, runId, kind, name, time, data = {} }: ExecutionEvent): RunNode | undefined {
    const parent = parentId === undefined ? undefined : this.nodes.get(parentId);
    if (parentId !== undefined && !parent) return;
    const run = parent?.run ?? emptyRun(runId);
    const total = { nodes: 0, errors: 0, tokens: 0, costUsd: 0 };
    const depth = parent ? parent.depth + 1 : 0;
    const node: RunNode = {
      id,
      kind,
      name,
      run,
      parent,
      children: [],
      depth,
      startedAt: time,
      startData: data,
      data,
      total,
    };
    if (parent) parent.children.push(node);
    else run.root = node;
    for (const { total } of lineage(node)) total.nodes++;
    addWord(run, name);
    if (!parent) {
      readRoot(node);
      this.byRunId.set(runId, (this.byRunId.get(runId) ?? new Set<Run>()).add(run));
    }
    run.nodes.push(node);
    this.all.add(run);
    this.nodes.set(id, node);
    return node;
  }
}

function emptyRun(runId: string): Run {
  const words = new Set([runId.toLowerCase()]);
  const run: Omit<Run, "root"> = {
    runId,
    nodes: [],
    messages: new Map(),
    unsentMessages: new Map(),
    toolSpecs: new Map(),
    words,
    worth: WORTH.succeeded,
    cutOff: false,
    lastTime: 0,
    chars: 0,
    version: 0,
  };
  return run as Run;
}

function finish(node: RunNode, end: ExecutionEvent): RunNode {
  node.end = end;
  node.progress = undefined;
  node.data = { ...node.startData, ...end.data };
  const errors = failsHere(node) ? 1 : 0;
  for (const { total } of lineage(node)) {
    total.errors += errors;
    total.tokens += tokensOf(node);
    total.costUsd += costOf(node);
  }
  if (end.error) addWord(node.run, end.error);
  if (end.errorName) addWord(node.run, end.errorName);
  // An event's `error` is cut short, and a tool's result is not.
  if (node.data.isError === true || !node.parent) addWord(node.run, textOf(node.data.output));
  if (node.kind === "chat") {
    keepNumbered(node);
    guessTask(node);
  }
  addArguments(node);
  if (!node.parent) readRoot(node);
  return node;
}

/** A live root has its prompt and its tags from the start, and a saved one only at its end. */
function readRoot({ run, data }: RunNode): void {
  setTask(run, data.input);
  for (const tag of tagsOf(run)) addWord(run, tag);
  const reasons = new Map(waitsOf(run).map(({ toolCallId, reason }) => [toolCallId, reason]));
  for (const node of run.nodes) {
    const waitReason = node.kind === "tool" && outcomeOf(node) === "paused" && reasons.get(node.data.toolCallId);
    if (waitReason) node.data = { ...node.data, waitReason };
  }
}

/** A stand-in for a report whose root has no `input`. A nested run, such as a summariser's, has a prompt of its own. */
function guessTask(chat: RunNode): void {
  if (chat.run.task !== undefined || lineage(chat).slice(1).some(isCall)) return;
  setTask(chat.run, newMessagesOf(chat).findLast(([, { role, agent }]) => role === "user" && !agent)?.[1].content);
}

function setTask(run: Run, text: unknown): void {
  if (typeof text !== "string") return;
  run.task = text;
  addWord(run, text);
}

function addArguments({ kind, run, data: { input } }: RunNode): void {
  if (kind === "tool") run.words.add(textOf(input).toLowerCase());
}

function addWord(run: Run, text: string): void {
  run.words.add(text.toLowerCase());
}

function setCutOff(run: Run, cutOff: boolean): void {
  run.cutOff = cutOff;
  run.version++;
}

/** The node, then its ancestors. */
export function lineage(node: RunNode): RunNode[] {
  const nodes = [];
  for (let at: RunNode | undefined = node; at; at = at.parent) nodes.push(at);
  return nodes;
}

/** A node's duration. For a node that has not ended, the duration so far. */
export function durationOf({ end, run, startedAt }: RunNode): number {
  return end?.durationMs ?? Math.max(run.lastTime, run.cutOff ? 0 : Date.now()) - startedAt;
}
