import { isDeepStrictEqual } from "node:util";
import { type ContentBlock, specTypeSchemas } from "@modelcontextprotocol/client";
import type { Attachment, ToolOutput } from "@thenajs/core";

const WITHHELD = "[The result is for the user only.]";

const isForModel = ({ annotations }: ContentBlock) =>
  !annotations?.audience?.length || annotations.audience.includes("assistant");

/**
 * Converts an MCP tool result to a ToolOutput. `structuredContent` becomes `data`, and the model is given it as JSON
 * unless the text says the same, or it is there to fill the tool's own user interface. Content for the user alone goes
 * to `meta`, and not to the model.
 */
export function outputOf(
  { content, structuredContent: data, isError }: Record<string, unknown>,
  meta: (values: Record<string, unknown>) => void,
  hasInterface: boolean,
): ToolOutput {
  const blocks = [content ?? []].flat().map(checked);
  const withheld = blocks.filter((block) => !isForModel(block));
  const userText = withheld.map(partOf).filter((part) => typeof part === "string");
  if (userText.length > 0) meta({ mcpUserText: userText.join("\n") });
  const parts = blocks.filter(isForModel).map(partOf);
  const attachments = parts.filter((part) => typeof part !== "string");
  const text = parts.map((part) => (typeof part === "string" ? part : `[${part.mediaType} attached]`)).join("\n");
  const output = {
    content: text,
    ...(isError === true && { isError }),
    ...(attachments.length > 0 && { attachments }),
    ...(data != null && { data }),
  };
  // `structuredContent` usually repeats the text, so it must not take the place of text that was withheld.
  if (data == null || userText.length > 0) {
    return withheld.length > 0 && !text.trim() ? { ...output, content: WITHHELD } : output;
  }
  if (!text.trim()) return { ...output, content: JSON.stringify(data), isJson: true };
  if (isJsonOf(text, data)) return { ...output, isJson: true };
  if (hasInterface || withheld.length > 0 || saysAllOf(blocks, data)) return output;
  return { ...output, content: `${text}\n${JSON.stringify(data)}` };
}

function checked(block: unknown, index: number): ContentBlock {
  const result = specTypeSchemas.ContentBlock["~standard"].validate(block);
  if (result.issues) throw new Error(`The tool ran, but content.${index} in its result is not valid MCP.`);
  return result.value;
}

function isJsonOf(text: string, data: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(text), data);
  } catch {
    return false;
  }
}

/** Many servers only wrap their text, as in `{ result: text }`. Sending that too would double the cost of each result. */
function saysAllOf(blocks: ContentBlock[], data: unknown): boolean {
  const said = new Set(wordsIn(blocks));
  return wordsIn(data).every((word) => said.has(word));
}

function wordsIn(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(wordsIn);
  return String(value)
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

function partOf(block: ContentBlock): string | Attachment {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return { mediaType: block.mimeType, data: block.data };
    case "resource_link":
      return `[${block.name}](${block.uri})${block.description ? `: ${block.description}` : ""}`;
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return resource.text;
      const { uri, blob, mimeType = "application/octet-stream" } = resource;
      if (/^(image\/|audio\/|application\/pdf)/.test(mimeType)) return { mediaType: mimeType, data: blob };
      if (/^(text\/|application\/json)/.test(mimeType)) return Buffer.from(blob, "base64").toString();
      return `[${uri} is ${mimeType}, which a model cannot read]`;
    }
  }
}
