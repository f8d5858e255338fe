import type { Attachment } from "../messages/message.js";
import type { ChatRequest } from "../messages/provider.js";
import { REFUSES_DEFERRAL } from "./deferred-tools.js";
import { refusalIn } from "./failure.js";
import { fileKey, refusedEarlier, suspectsAmong } from "./files.js";
import { withMemoryInPlace } from "./memory.js";
import type { Origin } from "./parts.js";
import { type Dialect, type Prompt, promptOf } from "./prompt.js";
import { SERVER_RULES } from "./server-rules.js";
import type { Reply } from "./turn.js";

/**
 * Makes a function that gets a reply from one model. If the server refuses a request for a rule of its own or for a
 * file of the history, every later call would fail too. So the request is mended, and sent again.
 */
export function negotiator(model: string, dialect: Dialect, owner: string) {
  const learnt = new Set(SERVER_RULES.filter((rule) => rule.isKnown(model, dialect)));
  let { defersTools = false } = dialect;

  /** `mayRepeat` is false once the call is aborted, or the caller has seen a piece of a reply. */
  return async (
    request: ChatRequest,
    send: (prompt: Prompt) => Promise<Reply>,
    mayRepeat: () => boolean,
  ): Promise<{ reply: Reply; origin: Origin }> => {
    const refused = refusedEarlier(request.messages, owner);
    const { messages, memory, notes } = withMemoryInPlace(request);
    let leftOut: Attachment[] = [];
    let suspects: Attachment[][] | undefined;
    let mayLoadLater = false;
    for (;;) {
      const { prompt, promptDigest, files } = promptOf(
        { ...request, messages },
        { ...dialect, defersTools },
        owner,
        new Set([...refused, ...leftOut]),
      );
      const rules = SERVER_RULES.filter((rule) => learnt.has(rule));
      try {
        const reply = await send(rules.reduce((sent, rule) => rule.obey(sent), prompt));
        const parts = rules.reduce((said, rule) => rule.restore?.(said, prompt) ?? said, reply.parts);
        const refusedFiles = leftOut.length > 0 && !mayLoadLater ? leftOut.map(fileKey) : undefined;
        return { reply: { ...reply, parts }, origin: { owner, prompt: promptDigest, refusedFiles, memory, notes } };
      } catch (error) {
        const refusal = mayRepeat() ? refusalIn(error) : undefined;
        if (refusal && REFUSES_DEFERRAL.test(refusal.text) && prompt.tools.some((tool) => tool.deferred)) {
          defersTools = false;
          continue;
        }
        const broken = refusal && SERVER_RULES.find((rule) => !rules.includes(rule) && rule.refusal.test(refusal.text));
        if (broken) {
          learnt.add(broken);
          continue;
        }
        suspects ??= suspectsAmong(files);
        const next = refusal?.mayBeForFile && suspects.shift();
        if (!next) throw error;
        leftOut = next;
        mayLoadLater ||= /time.?out|timed out/i.test(refusal.text);
      }
    }
  };
}
