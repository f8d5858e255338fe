import { is } from "@thenajs/core";
import type { FilePart, UserMessage } from "../threads/thread.js";
import { checked, isId } from "./body.js";
import { isFileId } from "./files.js";
import { Refusal } from "./refusal.js";

/** A file comes with its base64 content, names one that the thread has, or has a URL for `resolveFile`. */
export type PostedFile = Omit<FilePart, "file"> & ({ file: string } | { data: string } | { url: string });

type Part = Exclude<UserMessage["parts"][number], FilePart> | PostedFile;

export interface PostedMessage extends Omit<UserMessage, "parts"> {
  parts: Part[];
}

/** Each file is a write to the store. */
const MAX_FILES = 100;

const MESSAGE = { id: is.required(isId), parts: is.required(is.list(is.anything)) };
const FILE = { mediaType: is.string, url: is.required(is.string), filename: is.string };

/** Reads a user's message in the AI SDK's form. It keeps text, files, data parts and `metadata`, and drops all else. */
export function userMessage(posted: unknown): PostedMessage {
  const { id, parts, metadata } = checked<{ id: string; parts: unknown[]; metadata?: unknown }>(
    "message",
    posted,
    MESSAGE,
  );
  const message = { id, parts: parts.flatMap(readPart), ...(metadata !== undefined && { metadata }) };
  if (message.parts.filter(({ type }) => type === "file").length > MAX_FILES) {
    throw new Refusal(400, `A message can have at most ${MAX_FILES} files. Send the rest in another message.`);
  }
  if (message.parts.some((part) => part.type === "file" || (part.type === "text" && part.text.trim()))) return message;
  throw new Refusal(400, "The message is empty. Send text or a file.");
}

function readPart(part: unknown): Part[] {
  const { type } = checked<{ type: string }>("part", part, { type: is.required(is.string) });
  if (type === "text")
    return [{ type, text: checked<{ text: string }>("part", part, { text: is.required(is.string) }).text }];
  if (type === "file") return [readFile(part)];
  if (!type.startsWith("data-")) return [];
  const { id, data = null } = checked<{ id?: string; data?: unknown }>("part", part, { id: is.string });
  return [{ type: type as `data-${string}`, data, ...(id !== undefined && { id }) }];
}

function readFile(part: unknown): PostedFile {
  const { url, filename, ...given } = checked<{ mediaType?: string; url: string; filename?: string }>(
    "part",
    part,
    FILE,
  );
  // A browser gives an empty type for an extension that it does not know.
  const mediaType = given.mediaType?.trim() || /^data:([^;,]+)/i.exec(url)?.[1] || "application/octet-stream";
  const about = { type: "file", mediaType, filename } as const;
  if (!/^data:/i.test(url)) {
    const file = url.slice(url.lastIndexOf("/files/") + "/files/".length);
    return isFileId(file) ? { ...about, file } : { ...about, url };
  }
  if (/^data:[^,]*;base64,[\w+/=-]*$/i.test(url)) return { ...about, data: url.slice(url.indexOf(",") + 1) };
  throw new Refusal(400, "A file must be inline, as a base64 data URL. This data URL is not base64.");
}
