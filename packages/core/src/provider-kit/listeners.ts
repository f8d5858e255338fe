import type { ChatRequest } from "../messages/provider.js";
import { thinkSplitter } from "./think-tags.js";

type Listeners = Pick<ChatRequest, "onToken" | "onReasoning">;

/**
 * Passes what `send` streams to a request's listeners, with a think block going to `onReasoning`. `send` gets both of
 * its listeners or neither, so `onToken` alone tells it whether to stream.
 */
export function relay({ onToken, onReasoning }: Listeners, call: AbortController) {
  if (!onToken && !onReasoning) return undefined;
  let reasoningSent = "";
  let hasBegun = false;

  function emit(listener: Listeners["onToken"], text: string): void {
    try {
      if (text && !call.signal.aborted) listener?.(text);
    } catch (error) {
      // Abort with the listener's error, so that it is rethrown as it is and not reported as the server's fault.
      call.abort(error);
    }
  }

  function sendReasoning(text: string): void {
    if (!text || !onReasoning) return;
    reasoningSent += text;
    emit(onReasoning, text);
  }

  const splitter = thinkSplitter((text) => emit(onToken, text), sendReasoning);
  const noting = (listener: (text: string) => void) => (text: string) => {
    if (text) hasBegun = true;
    listener(text);
  };
  return {
    listeners: { onToken: noting(splitter.write), onReasoning: noting(sendReasoning) },
    hasBegun: () => hasBegun,
    /** Sends what was held back, and the rest of the reply's `reasoning` if `send` did not stream all of it. */
    end(reasoning = ""): void {
      splitter.end();
      if (reasoning.startsWith(reasoningSent)) sendReasoning(reasoning.slice(reasoningSent.length));
    },
  };
}
