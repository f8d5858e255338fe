import { basePathOf, type ChatOptions } from "../options.js";
import { Files } from "../threads/files.js";
import type { ThreadRequest } from "../turns/service.js";
import { Refusal } from "./refusal.js";

/** The types that a browser can only show. Any other, such as HTML or SVG, could run as a page of this site. */
const INERT = /^(image\/(png|jpeg|gif|webp|avif)|audio\/(mpeg|wav|ogg)|video\/(mp4|webm))$/i;

export const isFileId = (text: string) => /^chat-[\w-]{1,100}\.[\da-f]{32}$/.test(text);

/** Returns a function that gives the URL of each file of a thread. */
export const fileUrls = (options: ChatOptions, threadId: string) => (file: string) =>
  `${basePathOf(options).replace(/\/$/, "")}/${encodeURIComponent(threadId)}/files/${file}`;

/** `GET /:id/files/:file` */
export async function getFile({ thread }: ThreadRequest, id: string): Promise<Response> {
  const file = isFileId(id) ? await new Files(thread).find(id) : undefined;
  if (!file) throw new Refusal(404, "This thread has no such file.");
  const isInert = INERT.test(file.mediaType);
  return new Response(Buffer.from(file.data, "base64"), {
    headers: {
      "content-type": isInert ? file.mediaType : "application/octet-stream",
      "content-disposition": isInert ? "inline" : "attachment",
      "content-security-policy": "default-src 'none'; sandbox",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    },
  });
}
