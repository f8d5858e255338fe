import { createHash } from "node:crypto";
import type { ChatInvocation, RunContext, ToolInvocation } from "@thenajs/core";
import { callerOf, isInside, parentPaths } from "@thenajs/core/plugin";

/**
 * What guards remember. It is plain JSON in `run.notes.guard`, so that it survives a pause or a crash, and its field
 * names are a stored format. Every key of `used`, `rows` and `open` contains a space or a slash, so that a tool or an
 * agent named "constructor" is not mistaken for a member of `Object.prototype`.
 */
interface Notes {
  /** The watched tools (those that an `after` names) let through so far, in order. The next run keeps only this. */
  seen: string[];
  runId: string;
  /** How many calls each pattern of `limits` has let through. */
  used: Record<string, number>;
  /** Each running agent's streak of equal calls, for `maxRepeats`: the call's hash, and how often it was made. */
  rows: Record<string, { hash: string; length: number }>;
  /** The open calls: those that a retry or a resume may send through the guard again. */
  open: Record<string, CallCounts>;
}

/** The value of `run.notes.guard`: the format's version, and the notes of each mode. */
type NotesByMode = { version: typeof VERSION } & Partial<Record<Mode, Notes>>;
type Mode = "enforce" | "audit";

/**
 * The counts that a call got when the guard first saw it. A retried or resumed call reuses them, so it counts once.
 * `seen` is the length of `Notes.seen` at that time, `row` is the call's number in its streak, and `limit <pattern>`
 * is its number under that limit.
 */
type CallCounts = Record<string, number>;

/**
 * The `inv.id` of the call that owns each `CallCounts`. A retry keeps its id, and so reuses the counts. A nested run
 * that starts again has the same paths but new ids, so its calls are counted again.
 */
const owners = new WeakMap<CallCounts, string>();

const VERSION = 1;

/**
 * Bounds `open` and `rows`. The guard's chat layer normally empties them, so this is reached only if model calls never
 * get to that layer, or by a script's parallel calls. A forgotten call is counted again, which errs towards refusing.
 */
const MAX_KEYS = 1024;

/** The path of the agent that makes a call. Its name would not do: a loop or a fan-out runs one agent many times. */
const agentPath = ({ path }: { path: string }) => parentPaths(path).at(-1) ?? "";

const streakKey = (inv: { path: string }) => `${agentPath(inv)}/`;

const callKey = ({ path, toolCallId }: ToolInvocation) => `${path} ${toolCallId}`;

/** Deletes the oldest key of a full record. */
function makeRoom(record: Record<string, unknown>): void {
  const keys = Object.keys(record);
  const [oldest] = keys;
  if (oldest && keys.length >= MAX_KEYS) delete record[oldest];
}

const isCurrentFormat = (value: unknown): value is NotesByMode =>
  typeof value === "object" && value !== null && "version" in value && value.version === VERSION;

/** Each mode has its own notes, so that a guard in audit mode does not use up an enforcing guard's limits. */
export function memoryOf(mode: Mode) {
  /** By `inv.id`, the counts of a script's calls that have their results. Only a retry can still need those. */
  const ended = new WeakMap<RunContext, Map<string, CallCounts>>();

  // Looks the notes up on every use, because a journal replaces them when it resumes a run.
  function notesOf(run: RunContext): Notes {
    const { runId } = run;
    run.notes.guard ??= { version: VERSION };
    const all = run.notes.guard;
    if (!isCurrentFormat(all)) {
      throw new Error(
        `guard() cannot read state.notes.guard, which is not in format ${VERSION}. ` +
          "Pass the state on unchanged, or update @thenajs/guard if a later version wrote it.",
      );
    }
    const notes = all[mode];
    if (notes && notes.runId === runId) return notes;
    all[mode] = { seen: notes?.seen ?? [], runId, used: {}, rows: {}, open: {} };
    return all[mode];
  }

  function recall(inv: ToolInvocation): [Notes, CallCounts] {
    const notes = notesOf(inv.run);
    const key = callKey(inv);
    let counts = notes.open[key];
    if (!counts || (owners.get(counts) ?? inv.id) !== inv.id) {
      makeRoom(notes.open);
      counts = notes.open[key] = ended.get(inv.run)?.get(inv.id) ?? {};
    }
    owners.set(counts, inv.id);
    return [notes, counts];
  }

  return {
    /** The watched tools that were let through before this call. A retry gets the same list as the first attempt. */
    seenBefore(inv: ToolInvocation): string[] {
      const [notes, counts] = recall(inv);
      return notes.seen.slice(0, counts.seen);
    },

    /** Records that a call passed. `watchedName` is the name of its tool, if an `after` names that tool. */
    letThrough(inv: ToolInvocation, watchedName: string | undefined): void {
      const [notes, counts] = recall(inv);
      counts.seen ??= notes.seen.length;
      if (watchedName && !notes.seen.includes(watchedName)) notes.seen.push(watchedName);
    },

    /** This call's number under a limit, from 1. For a call not yet counted, it is the number that the call would get. */
    numberUnderLimit(inv: ToolInvocation, pattern: string): number {
      const [notes, counts] = recall(inv);
      const key = `limit ${pattern}`;
      return counts[key] ?? (notes.used[key] ?? 0) + 1;
    },

    countUnderLimit(inv: ToolInvocation, pattern: string): void {
      const [notes, counts] = recall(inv);
      const key = `limit ${pattern}`;
      if (counts[key]) return;
      counts[key] = notes.used[key] = (notes.used[key] ?? 0) + 1;
    },

    /** Adds this call to its agent's streak of equal calls, and returns its number in the streak, from 1. */
    countInStreak(inv: ToolInvocation, fingerprint: string): number {
      const [notes, counts] = recall(inv);
      if (counts.row) return counts.row;
      const key = streakKey(inv);
      const hash = createHash("sha256").update(fingerprint).digest("base64url").slice(0, 22);
      const streak = notes.rows[key];
      if (!streak) makeRoom(notes.rows);
      counts.row = streak?.hash === hash ? streak.length + 1 : 1;
      notes.rows[key] = { hash, length: counts.row };
      return counts.row;
    },

    /** A script can make thousands of calls between two model calls, and a journal reads the notes at each write. */
    callEnded(inv: ToolInvocation): void {
      if (!callerOf(inv.path)) return;
      const { open } = notesOf(inv.run);
      const counts = open[callKey(inv)];
      if (counts) ended.set(inv.run, (ended.get(inv.run) ?? new Map()).set(inv.id, counts));
      delete open[callKey(inv)];
    },

    /** Forgets an agent's open calls when it calls its model. By then all have results, so none can be retried. */
    closeCalls(inv: ChatInvocation): void {
      const { open, rows } = notesOf(inv.run);
      const agent = agentPath(inv);
      for (const key in open) if (isInside(key, agent)) delete open[key];
      // The streaks of its scripts, which give no final answer.
      for (const key in rows) if (key !== streakKey(inv) && isInside(key, agent)) delete rows[key];
    },

    /** Resets the agent's `maxRepeats` streak when it gives its final answer. */
    resetStreak(inv: ChatInvocation): void {
      delete notesOf(inv.run).rows[streakKey(inv)];
    },
  };
}
