import { type Attachment, ProviderError, type ToolSpec } from "@thenajs/core";
import {
  type Dialect,
  type Entry,
  type Prompt,
  parseExactJson,
  type Reply,
  type Streaming,
} from "@thenajs/core/provider";
import { createParser } from "eventsource-parser";
import type { Client } from "./client.js";

/** Fields of the wire format that go back to the server with a part of its reply. */
export type PartData = Record<string, unknown>;

export interface Target {
  model: string;
  /** Whether OpenAI's own rules apply, rather than those of a compatible server. */
  isOpenAI: boolean;
  baseURL: string;
  strict: boolean;
  outputFormat: "json_schema" | "json_object" | "prompt" | undefined;
}

export type WirePrompt = Prompt<PartData> & { tools: (ToolSpec & { strict?: boolean })[] };

/** How to call one of OpenAI's two APIs: Chat Completions or Responses. */
export interface Wire {
  dialect: Dialect;
  body(prompt: WirePrompt): object;
  /** The fields of the body that ask for a stream. */
  streamed: object;
  /** The `tool_choice` that forces a call of this tool. */
  forcing(name: string): object;
  endpoint(client: Client): Client["responses"];
  read(events: AsyncIterable<ServerEvent>, prompt: Prompt<PartData>, stream: Streaming): Promise<Reply<PartData>>;
}

/** A reply that was not streamed is a single `whole` event. A streamed reply is `chunk` events, and maybe `done`. */
export type ServerEvent = { type: "whole" | "chunk"; json: unknown } | { type: "done" };

/**
 * Parses the response here, because the SDK's stream hides the `[DONE]` marker. Without that marker, a truncated reply
 * can look complete.
 */
export async function* eventsOf(response: Response): AsyncGenerator<ServerEvent> {
  if (!response.headers.get("content-type")?.includes("text/event-stream")) {
    const text = await response.text();
    // Some servers stream under another content type.
    if (/^\s*(data|event)?:/.test(text)) yield* eventsIn([text]);
    else if (/^\s*(\{|$)/.test(text)) yield { type: "whole", json: parse(text) };
    else throw notThisApi();
  } else if (response.body) yield* eventsIn(response.body.pipeThrough(new TextDecoderStream()));
}

async function* eventsIn(body: AsyncIterable<string> | Iterable<string>): AsyncGenerator<ServerEvent> {
  const arrived: { event?: string | undefined; data: string }[] = [];
  const parser = createParser({
    onEvent: (sent) => (sent.data.trim() || sent.event === "error") && arrived.push(sent),
    // Older llama.cpp sends a failure in a field named "error", which SSE does not have.
    onError: ({ field, value = "" }) => field === "error" && arrived.push({ event: "error", data: value }),
  });
  function* feed(text: string): Generator<ServerEvent> {
    parser.feed(text);
    for (const { event, data } of arrived.splice(0)) {
      if (event === "error") throw errorIn(data);
      yield data.startsWith("[DONE]") ? { type: "done" } : { type: "chunk", json: parse(data) };
    }
  }
  for await (const text of body) for (const event of feed(text)) yield event;
  // Flush the parser, in case the server left out the blank line that ends the last event.
  yield* feed("\n\n");
}

type MaybeError = { error?: unknown; object?: unknown; type?: unknown } | null;

function parse(text: string): unknown {
  let json: MaybeError;
  try {
    // Some servers send a call's arguments as an object, and a long id in them must stay exact.
    json = parseExactJson(text) as MaybeError;
  } catch {
    throw new ProviderError("The reply broke off, or is not JSON. Try again.", { retryable: true });
  }
  if (json?.error) throw json.error;
  if (json?.object === "error" || json?.type === "error") throw json;
  return json ?? {};
}

/** The data of an `error` event is JSON in any shape, or plain text. */
function errorIn(data: string): unknown {
  try {
    const json = JSON.parse(data);
    return json.error || { message: data, ...(typeof json === "object" && json) };
  } catch {
    return new Error(data.trim() || "The server reported an error, and gave no reason.");
  }
}

export const notThisApi = () =>
  new Error('What came back is no reply of this API. Check "baseURL" (it often ends in /v1) and "api".');

export const urlOf = ({ mediaType, data, url }: Attachment) => url ?? `data:${mediaType};base64,${data}`;
/** The API demands a name, and shows it to the model. */
export const pdfName = ({ filename = "file" }: Attachment) => `${filename.replace(/\.pdf$/i, "")}.pdf`;
export const isImage = ({ mediaType }: Attachment) => /^image\/(png|jpeg|gif|webp)$/.test(mediaType);

/** Neither API has a flag for a failed tool call, so the result's text starts with "Error". */
export const resultText = ({ text, isError }: Entry & { role: "tool" }) =>
  isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
