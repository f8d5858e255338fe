import type { ChatInvocation } from "@thenajs/core";

/** Watches a call's tokens. Text that someone has read cannot be taken back, so no other attempt may follow it. */
export function watchStream({ onToken }: ChatInvocation) {
  const stream = {
    started: false,
    onToken:
      onToken &&
      ((text: string) => {
        stream.started ||= text !== "";
        onToken(text);
      }),
  };
  return stream;
}
