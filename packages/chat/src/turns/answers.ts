import type { Answer } from "@thenajs/durable";
import { Refusal } from "../http/refusal.js";
import { type Item, OUTCOME_TEXTS, type ToolItem } from "../threads/items.js";
import { isOpen, type ShownQuestion, type Turn } from "../threads/thread.js";
import { advance, markAnswered, openThread } from "./actions.js";
import { answerableBy, answerIfOpen, type ThreadRequest } from "./service.js";

/** The browser's answer to one question. */
export interface Reply {
  question: ShownQuestion;
  answer: Exclude<Answer, boolean>;
}

const STALE = "These questions are not open: they have been answered or withdrawn. Load the thread again.";

/** Stores the answers that `pick` finds for the open questions of the paused turn, and resumes it. */
export async function answer(asked: ThreadRequest, pick: (turn: Turn) => Reply[]) {
  const { thread, answering } = asked;
  await thread.read();
  if (!thread.head || thread.head.next?.needsCaller) await openThread(asked);
  const paused = thread.turns.find(isOpen);
  const replies = paused?.status === "paused" ? await allowed(asked, paused, pick(paused)) : [];
  let stored: Reply[] = [];
  if (paused && replies.length) {
    const storing = store(asked, paused, replies);
    const settled = storing.catch(() => {});
    answering.set(paused.id, settled);
    stored = await storing.finally(() => answering.get(paused.id) === settled && answering.delete(paused.id));
  }
  await advance(asked);
  const turn = paused && thread.turn(paused.id);
  if (!turn || !stored.length) throw new Refusal(409, STALE);
  return { turn, replies: stored };
}

/** Resolves to the replies that came first. */
async function store(asked: ThreadRequest, paused: Turn, replies: Reply[]): Promise<Reply[]> {
  const { thread, caller } = asked;
  const stored: Reply[] = [];
  for (const reply of replies) {
    if (await answerIfOpen(asked, reply.question.id, { ...reply.answer, by: caller.owner })) stored.push(reply);
  }
  if (stored.length) await markAnswered(thread, paused, (item) => withReply(item, stored));
  return stored;
}

/** The replies whose questions are still open. If the caller may not give one of them, none is taken. */
async function allowed(asked: ThreadRequest, turn: Turn, replies: Reply[]): Promise<Reply[]> {
  const open = replies.length ? await asked.options.journal.pending(turn.id) : [];
  const questions = open.filter(({ id }) => replies.some(({ question }) => question.id === id));
  // The refusal does not name the tool, which may be hidden.
  if ((await answerableBy(asked, asked.caller, questions)).length < questions.length) {
    throw new Refusal(403, "You may not answer this question. The server's canApprove option decides that.");
  }
  return replies.filter(({ question }) => questions.some(({ id }) => id === question.id));
}

/** The browser already shows its own answer, so the item takes it over as it is. */
function withReply(item: Item, replies: Reply[]): Item {
  const reply = replies.find(({ question }) => question.toolCallId === item.key);
  if (!reply) return item;
  const { question, answer } = reply;
  if (!("approved" in answer)) return { ...(item as ToolItem), result: answer };
  const approved = { ...(item as ToolItem), approval: { id: question.id, ...answer } };
  return answer.approved ? approved : { ...approved, result: { error: OUTCOME_TEXTS.denied } };
}
