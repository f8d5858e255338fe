import { setTimeout as sleep } from "node:timers/promises";
import { report } from "../options.js";
import { isOpen, type Turn } from "../threads/thread.js";
import { advance } from "./actions.js";
import { DISCONNECTED, type Feed, REMOVED } from "./feeds.js";
import { LiveReader } from "./live-log.js";
import { POLL_MS, type ThreadRequest } from "./service.js";
import { Transcript } from "./transcript.js";

/** A transcript that ends when the turn rests. */
export function transcriptOf(asked: ThreadRequest, turn: Turn): Transcript {
  if (isResting(asked.thread.turns, turn)) return new Transcript(turn.items, turn);
  const feed = asked.feeds.of(turn);
  if (!feed.isFollowed) void copy(asked, turn, feed);
  feed.isFollowed = true;
  return feed.transcript;
}

/** Copies into the feed what another process's driver shows, for as long as the feed has readers. */
async function copy(asked: ThreadRequest, { id, pauses }: Turn, feed: Feed): Promise<void> {
  const { thread, options, worker } = asked;
  const live = new LiveReader(thread);
  const isOver = () => feed.transcript.ending !== undefined;
  try {
    for (let isFirst = true; !isOver(); isFirst = false) {
      if (!isFirst) await sleep(POLL_MS, undefined, { ref: !feed.isDriven });
      if (feed.isDriven || isOver()) continue;
      if (worker().isClosed || !(isFirst || feed.transcript.readers)) return feed.end(DISCONNECTED);
      await thread.read();
      const turn = thread.turn(id);
      const items = turn?.status === "running" ? await live.read(turn) : undefined;
      if (feed.isDriven || isOver()) continue;
      if (!turn) return feed.end(REMOVED);
      if (isResting(thread.turns, turn)) return feed.end(turn, turn.status === "stuck" ? undefined : turn.items);
      if (turn.pauses !== pauses) return feed.end(DISCONNECTED);
      // The live log is removed just before the thread says why, so the stored items prove nothing.
      if (items && items !== turn.items) feed.show(items);
      // This takes over from a driver that has died.
      if (!isFirst) await advance(asked);
    }
  } catch (error) {
    report(options, error);
    feed.isFollowed = false;
    if (!feed.isDriven) feed.end(DISCONNECTED);
  }
}

/** True unless the turn is running, or waits only for turns that are. */
function isResting(turns: Turn[], turn: Turn): boolean {
  const { status } = turn.status === "waiting" ? (turns.find(isOpen) as Turn) : turn;
  return status !== "running" && status !== "waiting";
}
