import type { ExecutionEvent } from "@thenajs/core";

/** The model calls, tool calls and roots that have not ended. Flow asks them for their progress while a page is open. */
export class OpenCalls {
  private readonly starts = new Map<string, ExecutionEvent>();

  add(event: ExecutionEvent): void {
    if (event.phase === "end") this.starts.delete(event.id);
    else if (event.kind === "chat" || event.kind === "tool" || event.depth === 0) this.starts.set(event.id, event);
  }

  /** The progress of each call as JSON, by the call's id. */
  progress(): Map<string, string> {
    return new Map([...this.starts].map(([id, start]) => [id, JSON.stringify({ id, ...start.progress?.() })]));
  }
}
