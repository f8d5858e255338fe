import type { FileUIPart } from "ai";
import { Icon } from "./icon.js";

export const FILE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif", "application/pdf"];
const MAX_FILES = 5;
const MAX_BYTES = 5_000_000;

/** Says why these files cannot go in one message, if they cannot. */
export function problemWith(files: File[]): string | undefined {
  if (files.some(({ type }) => !FILE_TYPES.includes(type))) return "You can attach photos and PDFs only.";
  if (files.some(({ size }) => size === 0)) return "That file is empty.";
  if (files.length > MAX_FILES || files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES)
    return `You can attach up to ${MAX_FILES} files, and ${MAX_BYTES / 1e6} MB in all.`;
  return undefined;
}

export const partOf = (file: File) =>
  new Promise<FileUIPart>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ type: "file", mediaType: file.type, filename: file.name, url: `${reader.result}` });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

export function Attachment({ file: { url, mediaType, filename = "File" } }: { file: FileUIPart }) {
  const name = (
    <span className="card file">
      <Icon name="clip" /> {filename}
    </span>
  );
  // Until the thread is next loaded, a file has a data URL, which the Content-Security-Policy does not allow.
  if (url.startsWith("data:")) return name;
  return (
    <a href={url} download={filename}>
      {mediaType.startsWith("image/") ? <img src={url} alt={filename} /> : name}
    </a>
  );
}
