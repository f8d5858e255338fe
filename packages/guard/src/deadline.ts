import type { Answer, Approver, Question } from "./question.js";

export const NOT_IN_TIME = "Nobody answered in time.";

/** `setTimeout` fires at once for a longer delay. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Asks the approver, and stops waiting for it once the question has expired. */
export async function askInTime(approve: Approver, question: Question): Promise<Answer> {
  const { expireAfterMs, signal } = question;
  if (expireAfterMs === undefined) return approve(question);
  const deadline = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<Answer>((resolve) => {
    const wait = (ms: number) => {
      if (ms > 0) timer = setTimeout(wait, Math.min(ms, MAX_DELAY_MS), ms - MAX_DELAY_MS);
      else {
        // First, so that it wins over whatever the approver makes of the abort.
        resolve({ approved: false, expired: true });
        deadline.abort(new DOMException(NOT_IN_TIME, "TimeoutError"));
      }
    };
    wait(expireAfterMs);
  });
  const stopTimer = () => clearTimeout(timer);
  // An approver may ignore the abort and never settle. The timer would then keep the process alive.
  signal.addEventListener("abort", stopTimer);
  try {
    signal.throwIfAborted();
    const timed = { ...question, signal: AbortSignal.any([signal, deadline.signal]), takeOverDeadline: stopTimer };
    return await Promise.race([expiry, approve(timed)]);
  } finally {
    stopTimer();
    signal.removeEventListener("abort", stopTimer);
  }
}
