import { readFile } from "node:fs/promises";
import type { ExecutionEvent } from "@thenajs/core";

/** The whole page: its script, styles and licence notices are inside it. */
export async function readPage(): Promise<string> {
  try {
    // This path holds from both src/ and dist/.
    return await readFile(new URL("../dist/page.html", import.meta.url), "utf8");
  } catch (cause) {
    throw new Error(
      "Flow cannot read its page, dist/page.html in @thenajs/flow. If you bundle your app, keep that package external.",
      { cause },
    );
  }
}

/** A page that shows these events, and connects to nothing. */
export function withEvents(page: string, events: ExecutionEvent[]): string {
  // With no "<" in it, no text can end the element.
  const json = JSON.stringify(events).replaceAll("<", "\\u003c");
  const at = page.lastIndexOf("</body>");
  return `${page.slice(0, at)}<script type="application/json" id="saved">${json}</script>${page.slice(at)}`;
}
