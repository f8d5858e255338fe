import { isUtf8 } from "node:buffer";
import type { Attachment } from "@thenajs/core";
import { CHARACTERS_PER_STEP, type Change, type Work } from "./work.js";

const TEXT_TYPE = /^\s*text\/|[/+-](?:json|ndjson|xml|yaml|csv|sql|rfc822)\s*(?:;|$)/i;
/** The characters of the bytes 0x80 to 0x9f in Windows-1252, which is otherwise Latin-1. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const HIGH_CHARACTER = new RegExp(`[${WINDOWS_1252}]`, "g");

const CHARSET = /;\s*charset="?([\w-]+)"?/i;

type Decoder = InstanceType<typeof TextDecoder>;
type Encoding = "utf8" | "utf-16le" | "utf-16be" | "windows-1252";

/** Changes a file's name, and its content if that is text. */
export function* rewriteAttachment(given: Attachment, change: Change): Work<Attachment> {
  const attachment = given.filename ? { ...given, filename: yield* change(given.filename) } : given;
  if (!attachment.data) return attachment;
  const bytes = Buffer.from(attachment.data, "base64");
  const declared = declaredDecoder(attachment.mediaType);
  // Node writes few encodings, so a file that names one is written back as UTF-8.
  const encoding = declared ? "utf8" : encodingOf(bytes, attachment.mediaType);
  yield;
  if (!encoding) return attachment;
  const text = yield* decode(bytes, declared ?? new TextDecoder(encoding, { ignoreBOM: true }));
  const changed = yield* change(text);
  if (changed === text) return attachment;
  const mediaType = declared ? attachment.mediaType.replace(CHARSET, "; charset=utf-8") : attachment.mediaType;
  return { ...attachment, mediaType, data: (yield* encode(changed, encoding)).toString("base64") };
}

/** UTF-8 is left to the bytes, as it is often declared wrongly. So is a name that no decoder has. */
function declaredDecoder(mediaType: string): Decoder | undefined {
  try {
    const decoder = new TextDecoder(CHARSET.exec(mediaType)?.[1]);
    return decoder.encoding === "utf-8" ? undefined : decoder;
  } catch {
    return undefined;
  }
}

/** The bytes decide, since a browser sends a CSV as application/vnd.ms-excel, and a log as application/octet-stream. */
function encodingOf(bytes: Buffer, mediaType: string): Encoding | undefined {
  // A PDF may be all in ASCII, but its offsets break if a text changes its length.
  if (/pdf/i.test(mediaType) && bytes.subarray(0, 1024).includes("%PDF-")) return undefined;
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (isUtf8(bytes)) return "utf8";
  // Any byte is read as Windows-1252 and written back as it was, so text in another code page is not harmed.
  return TEXT_TYPE.test(mediaType) || !bytes.includes(0) ? "windows-1252" : undefined;
}

function* decode(bytes: Buffer, decoder: Decoder): Work<string> {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHARACTERS_PER_STEP) {
    text += decoder.decode(bytes.subarray(at, at + CHARACTERS_PER_STEP), { stream: true });
    yield;
  }
  return text + decoder.decode();
}

function* encode(text: string, encoding: Encoding): Work<Buffer> {
  if (encoding === "utf-16be") return Buffer.from(text, "utf-16le").swap16();
  const parts: Buffer[] = [];
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = at + CHARACTERS_PER_STEP;
    // The two halves of a character stay together.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const part = text.slice(at, end);
    parts.push(
      encoding === "windows-1252"
        ? Buffer.from(part.replace(HIGH_CHARACTER, byteOf), "latin1")
        : Buffer.from(part, encoding),
    );
    yield;
  }
  return Buffer.concat(parts);
}

const byteOf = (character: string) => String.fromCharCode(0x80 + WINDOWS_1252.indexOf(character));
