import { is } from "@thenajs/core";
import type { FilePart } from "../threads/thread.js";
import { checked } from "./body.js";
import { isFileId } from "./files.js";
import { Refusal } from "./refusal.js";

/** A file comes with its base64 content, or names one that the thread has. */
type Part = { type: "text"; text: string } | FilePart | (Omit<FilePart, "file"> & { data: string });

export interface PostedMessage {
  id: string;
  parts: Part[];
}

/** Each file is a write to the store. */
const MAX_FILES = 100;

const FILE = { mediaType: is.required(is.text), url: is.required(is.string), filename: is.string };

/** Makes a message of the text and files among `parts`, and drops all else. */
export function userMessage(id: string, parts: unknown[]): PostedMessage {
  const message = { id, parts: parts.flatMap(readPart) };
  if (message.parts.filter(({ type }) => type === "file").length > MAX_FILES) {
    throw new Refusal(400, `A message can have at most ${MAX_FILES} files. Send the rest in another message.`);
  }
  if (message.parts.some((part) => part.type === "file" || part.text.trim())) return message;
  throw new Refusal(400, "The message is empty. Send text or a file.");
}

function readPart(part: unknown): Part[] {
  const { type } = checked<{ type: string }>("part", part, { type: is.required(is.string) });
  if (type === "text")
    return [{ type, text: checked<{ text: string }>("part", part, { text: is.required(is.string) }).text }];
  if (type !== "file") return [];
  const { mediaType, url, filename } = checked<{ mediaType: string; url: string; filename?: string }>(
    "part",
    part,
    FILE,
  );
  const file = url.startsWith("data:") ? "" : url.slice(url.lastIndexOf("/files/") + "/files/".length);
  if (isFileId(file)) return [{ type, mediaType, filename, file }];
  // With any other URL, a user could make the server or the provider fetch an address of their choice.
  if (!/^data:[^,]*;base64,[\w+/=-]*$/i.test(url)) {
    throw new Refusal(400, "A file must be inline, as a base64 data URL. Other URLs are not fetched.");
  }
  return [{ type, mediaType, filename, data: url.slice(url.indexOf(",") + 1) }];
}
