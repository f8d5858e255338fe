// Turns what a page has posted into the message that a turn stores.
import { isDeepStrictEqual } from "node:util";
import { checkOptions, is } from "@thenajs/core";
import { Refusal } from "../http/refusal.js";
import type { PostedFile, PostedMessage } from "../http/user-message.js";
import { contentHashOf, Files, fileId } from "../threads/files.js";
import type { UserMessage } from "../threads/thread.js";
import type { ThreadRequest } from "./service.js";

/** A turn holds the whole of its thread in memory, files included. */
const MAX_THREAD_CHARS = 100_000_000;

export function checkSize(chars: number): void {
  if (chars > MAX_THREAD_CHARS) throw new Refusal(413, "This thread has reached its limit of 100 MB. Start a new one.");
}

/** A message, and the contents of its files, which are still to be stored. */
export interface NewMessage {
  message: UserMessage;
  contents: { file: string; mediaType: string; data: string }[];
  fileSize: number;
}

/** Gives each file of a message an id of this turn. A file that the thread has already is copied, as its turn may be cut. */
export async function withOwnFiles(asked: ThreadRequest, turnId: string, posted: PostedMessage): Promise<NewMessage> {
  const made: NewMessage = { message: { ...posted, parts: [] }, contents: [], fileSize: 0 };
  for (const part of posted.parts) {
    if (part.type !== "file") made.message.parts.push(part);
    else {
      const { data, mediaType = part.mediaType } = await contentOf(asked, part);
      // A small request can name a large file many times.
      made.fileSize += data.length;
      checkSize(made.fileSize);
      const file = fileId(turnId, data);
      made.contents.push({ file, mediaType, data });
      made.message.parts.push({ type: "file", mediaType, filename: part.filename, file });
    }
  }
  return made;
}

export const joined = (earlier: NewMessage, { message, contents, fileSize }: NewMessage): NewMessage => ({
  message: { ...message, parts: [...earlier.message.parts, ...message.parts] },
  contents: [...earlier.contents, ...contents],
  fileSize: earlier.fileSize + fileSize,
});

const RESOLVED = {
  data: is.required(is.rule("the file's bytes, as a Uint8Array", (data) => data instanceof Uint8Array)),
  mediaType: is.text,
};

async function contentOf(asked: ThreadRequest, part: PostedFile): Promise<{ data: string; mediaType?: string }> {
  if ("data" in part) return { data: part.data };
  if ("file" in part) {
    const found = await new Files(asked.thread).find(part.file);
    if (found) return { data: found.data };
    throw new Refusal(400, "The message names a file that this thread does not have. Attach it again.");
  }
  // If any URL were fetched, a user could make the server or the provider reach an address of their choice.
  const resolved = await asked.options.resolveFile?.(part.url, asked.caller);
  if (!resolved) throw new Refusal(400, "A file must be inline, as a base64 data URL. This URL is not allowed.");
  checkOptions("What resolveFile() returned", resolved, RESOLVED);
  return { ...resolved, data: Buffer.from(resolved.data).toString("base64") };
}

/** Compares what the model would get. */
export function isUnchanged(one: UserMessage, other: UserMessage): boolean {
  const contentOf = ({ parts }: UserMessage) =>
    parts.flatMap((part) =>
      part.type === "file" ? [contentHashOf(part.file), part.mediaType] : "text" in part ? part.text : [],
    );
  return isDeepStrictEqual(contentOf(one), contentOf(other));
}
