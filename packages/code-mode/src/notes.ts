// A resume replays the reply that holds a script, and no chat middleware sees that. So what the script must know again is
// kept in `run.notes.codeMode`, which a journal stores with the reply.
import type { RunContext } from "@thenajs/core";
import { parentPaths } from "@thenajs/core/plugin";

export interface NotedReply {
  /** When the reply came, in epoch milliseconds. It sets the script's clock, and seeds its random numbers. */
  at: number;
  /** The tools that a plugin took out of the request. */
  removed: string[];
}

interface Notes {
  version: 1;
  /** The last reply of each running agent, by the agent's path. */
  replies: Record<string, NotedReply>;
}

interface Call {
  run: RunContext;
  path: string;
}

/** The slash keeps an agent named "constructor" apart from the members of `Object.prototype`. */
const keyOf = ({ path }: Call) => `${parentPaths(path).at(-1)}/`;

const repliesIn = ({ notes }: RunContext) => (notes.codeMode as Notes | undefined)?.replies ?? {};

export const notedReply = (call: Call): NotedReply | undefined => repliesIn(call.run)[keyOf(call)];

export function noteReply(call: Call, reply: NotedReply): void {
  call.run.notes.codeMode = { version: 1, replies: { ...repliesIn(call.run), [keyOf(call)]: reply } } satisfies Notes;
}

export function forgetReply(call: Call): void {
  const replies = repliesIn(call.run);
  delete replies[keyOf(call)];
  if (Object.keys(replies).length === 0) delete call.run.notes.codeMode;
}
