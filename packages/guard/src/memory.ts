import { createHash } from "node:crypto";
import type { ChatInvocation, RunContext, ToolInvocation } from "@thenajs/core";

/**
 * What guards remember, as plain JSON in `run.notes.guard`, so that it outlives a pause or a crash. The keys of its
 * records hold a space or a slash, so that no name of a tool or an agent is taken for a member of `Object`.
 */
interface Notes {
  /** The tools that an `after` waits for and that were let through, in order. It alone outlasts a run. */
  seen: string[];
  runId: string;
  /** How many calls each pattern of `limits` has let through. */
  used: Record<string, number>;
  /** For each agent at work, by its path: its latest call, hashed, and how many times in a row it was made. */
  rows: Record<string, { hash: string; length: number }>;
  /** The calls that may enter the guard again, by a retry or a resume. */
  open: Record<string, Standing>;
}

/** The numbers that a call was given when it first came. It keeps them, and so is never counted twice. */
type Standing = Record<string, number>;

/** The `inv.id` that has each standing. A retry keeps its id, but a nested run that starts again has new ones. */
const owners = new WeakMap<Standing, string>();

const VERSION = 1;
/** Reached only where model calls never get to the guard. A call that is forgotten counts again: the safe side. */
const MOST_OPEN = 1024;

/** The path of the agent that makes a call. Not its name: in a loop or a fan-out, one agent is at work many times. */
const agentOf = ({ path = "/" }: { path?: string }) => path.slice(0, path.lastIndexOf("/") + 1);

function makeRoom(record: Record<string, unknown>): void {
  const keys = Object.keys(record);
  if (keys.length >= MOST_OPEN) delete record[keys[0] as string];
}

/** Each mode has its own notes, so that a guard on trial spends nothing of the one in force. */
export function memoryOf(mode: string) {
  // Read at every use, as a journal may put other notes in their place.
  function notesOf(run: RunContext): Notes {
    const { runId } = run;
    const writable: { notes?: Record<string, unknown> } = run;
    writable.notes ??= {};
    run.notes.guard ??= { version: VERSION };
    const all = run.notes.guard as Record<string, Notes> & { version: unknown };
    if (all.version !== VERSION) {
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

  function recall(inv: ToolInvocation): [Notes, Standing] {
    const notes = notesOf(inv.run);
    if (inv.path === undefined) return [notes, {}];
    const key = `${inv.path} ${inv.toolCallId}`;
    let standing = notes.open[key];
    if (!standing || (owners.get(standing) ?? inv.id) !== inv.id) {
      makeRoom(notes.open);
      standing = notes.open[key] = {};
    }
    owners.set(standing, inv.id);
    return [notes, standing];
  }

  return {
    /** The watched tools that were let through before this call was. */
    seenBefore(inv: ToolInvocation): string[] {
      const [notes, standing] = recall(inv);
      return notes.seen.slice(0, standing.seen);
    },

    letThrough(inv: ToolInvocation, watchedName: string | undefined): void {
      const [notes, standing] = recall(inv);
      standing.seen ??= notes.seen.length;
      if (watchedName && !notes.seen.includes(watchedName)) notes.seen.push(watchedName);
    },

    /** The number, from 1, that this call has or would get under a limit. */
    placeUnder(inv: ToolInvocation, pattern: string): number {
      const [notes, standing] = recall(inv);
      const key = `limit ${pattern}`;
      return standing[key] ?? (notes.used[key] ?? 0) + 1;
    },

    countUnder(inv: ToolInvocation, pattern: string): void {
      const [notes, standing] = recall(inv);
      const key = `limit ${pattern}`;
      if (standing[key]) return;
      standing[key] = notes.used[key] = (notes.used[key] ?? 0) + 1;
    },

    /** Adds this call to its agent's row of equal calls, and gives its number there, from 1. */
    placeInRow(inv: ToolInvocation, fingerprint: string): number {
      const [notes, standing] = recall(inv);
      if (standing.row) return standing.row;
      const key = agentOf(inv);
      const hash = createHash("sha256").update(fingerprint).digest("base64url").slice(0, 22);
      const row = notes.rows[key];
      if (!row) makeRoom(notes.rows);
      standing.row = row?.hash === hash ? row.length + 1 : 1;
      notes.rows[key] = { hash, length: standing.row };
      return standing.row;
    },

    /** An agent that calls its model has the results of all its tool calls, so none of those can come again. */
    closeCallsBefore(inv: ChatInvocation): void {
      const { open } = notesOf(inv.run);
      const agent = agentOf(inv);
      for (const key in open) if (key.startsWith(agent)) delete open[key];
    },

    /** An agent that has answered is in no rut. */
    closeRow(inv: ChatInvocation): void {
      delete notesOf(inv.run).rows[agentOf(inv)];
    },
  };
}
