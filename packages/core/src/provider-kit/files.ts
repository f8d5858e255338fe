import { ProviderError } from "../messages/errors.js";
import type { Attachment, Message } from "../messages/message.js";
import { digest } from "./digest.js";
import { refusedFilesIn } from "./parts.js";

const TEXT = /^text\/|^application\/(json|xml|yaml)$/;
/** Browsers give the first type to a Markdown file, and on Windows the second to a CSV. */
const MAYBE_TEXT = /^application\/(octet-stream|vnd\.ms-excel)$/;

/** What becomes of a file in a prompt: text, a file for the server, or the reason why it can be neither. */
type Reading = { text: string } | { file: Attachment } | { unreadable: string; cure: string };

export function readFile({ data, url, filename, ...given }: Attachment, reads: (file: Attachment) => unknown): Reading {
  const mediaType = given.mediaType.replace(/;.*/s, "").trim().toLowerCase();
  if (data !== undefined && (TEXT.test(mediaType) || MAYBE_TEXT.test(mediaType))) {
    const charset = /;\s*charset="?([\w-]+)/i.exec(given.mediaType)?.[1] ?? "UTF-8";
    const text = decode(data, charset);
    // UTF-16 with no byte order mark is valid UTF-8, with a NUL beside each letter.
    if (text !== undefined && !text.includes("\0")) return { text };
    const why = text === undefined ? "" : ", as it has NUL bytes";
    const cure = 'Save it as UTF-8, or name its encoding in "mediaType", as in "text/csv; charset=windows-1252".';
    if (TEXT.test(mediaType)) return { unreadable: `${mediaType} that is not ${charset} text${why}`, cure };
  }
  const file = { mediaType, ...(data === undefined ? { url } : { data }), ...(filename && { filename }) };
  if (reads(file) && (data !== undefined || URL.canParse(url ?? ""))) return { file };
  if (data !== undefined) return { unreadable: mediaType, cure: "Convert the file, or use another provider." };
  return { unreadable: `${mediaType} by URL`, cure: 'Pass its bytes as "data", or use another provider.' };
}

function decode(base64: string, charset: string): string | undefined {
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    // Without `stream`, some versions of Node read Windows-1252 as Latin-1, and so lose "€".
    return decoder.decode(Buffer.from(base64, "base64"), { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

export function unreadableFile({ filename }: Attachment, what: string, cure: string): ProviderError {
  const name = filename ? ` (${JSON.stringify(filename)})` : "";
  return new ProviderError(`It cannot read an attachment of ${what}${name}. ${cure}`, { code: "unreadable_file" });
}

/** How a reply's `providerData` names a file. */
export const fileKey = ({ data, url }: Attachment) => digest(data ?? url);

/** The files that this model has refused before. Each reply names those that were left out to get it. */
export function refusedEarlier(messages: Message[], owner: string): Set<Attachment> {
  const keys = new Set<string>();
  const refused = new Set<Attachment>();
  // Backwards, because a reply says nothing about a file that is sent again after it.
  for (const message of messages.toReversed()) {
    for (const key of refusedFilesIn(message, owner)) keys.add(key);
    if (keys.size === 0) continue;
    for (const file of message.attachments ?? []) if (keys.has(fileKey(file))) refused.add(file);
  }
  return refused;
}

/** The files in a prompt that may become notes, by whether a reply has followed them. */
export interface SentFiles {
  answered: Attachment[];
  unanswered: Attachment[];
}

/** Each file that is left out alone costs a request. */
const TRIED_ALONE = 4;

/**
 * Servers do not say which file they refuse. These are the sets to leave out, in the order to try them: old files before
 * new ones, and the largest one at a time before all together.
 */
export function suspectsAmong({ answered, unanswered }: SentFiles): Attachment[][] {
  const sets = [answered, unanswered].flatMap((files) => {
    const largest = files.toSorted((a, b) => (b.data?.length ?? 0) - (a.data?.length ?? 0)).slice(0, TRIED_ALONE);
    return [...largest.map((file) => [file]), ...(files.length > 1 ? [files] : [])];
  });
  return answered.length > 0 && unanswered.length > 0 ? [...sets, [...answered, ...unanswered]] : sets;
}
