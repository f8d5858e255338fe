import { checkOptions, is, messageOf } from "@thenajs/core";
import { Refusal } from "./refusal.js";

const MAX_DEPTH = 100;
const BODY_READERS = ["clone", "json", "text", "arrayBuffer", "blob", "bytes"];

/** Thread ids and message ids come from the browser. */
export const isId = is.rule(
  "an id of 1 to 200 characters",
  (id) => typeof id === "string" && id.length > 0 && id.length <= 200,
);

/** The fields that the protocols themselves use. */
const OWN_FIELDS = new Set(["id", "messages", "trigger", "messageId", "thena"]);
const AG_UI_FIELDS = new Set(["forwardedProps", "context", "tools", "state"]);

/** What a page has added to a request, for `authorize`. */
export function extraFieldsOf(body: unknown, isAgUi: boolean): Record<string, unknown> {
  const isExtra = (name: string) => (isAgUi ? AG_UI_FIELDS.has(name) : !OWN_FIELDS.has(name));
  return Object.fromEntries(
    Object.entries(is.object.test(body) ? (body as object) : {}).filter(([name]) => isExtra(name)),
  );
}

/**
 * Reads a POST's JSON. A refusal is returned and not thrown, so that
 * a stranger learns only that they are not signed in.
 */
export async function readJson(request: Request, maxBytes: number): Promise<{ body?: unknown; refusal?: Refusal }> {
  if (request.method !== "POST") return {};
  // A body that is refused unread stays empty for `authorize`, which could otherwise read past the limit.
  let bytes = Buffer.alloc(0);
  try {
    checkContentType(request);
    const { bodyUsed, headers } = request;
    if (!bodyUsed) bytes = await readBytes(request, maxBytes);
    // An adapter that finds Node's request already read passes on an empty body, with the headers of the real one.
    if (bodyUsed || (!bytes.length && Number(headers.get("content-length")))) throw alreadyRead();
    return { body: parse(bytes.toString()) };
  } catch (refusal) {
    if (refusal instanceof Refusal) return { refusal };
    throw refusal;
  } finally {
    serveBodyAgain(request, bytes);
  }
}

/** Lets `authorize` read a body that has been read here. The request stays the host's own, with its cookies and the like. */
function serveBodyAgain(request: Request, body: Buffer<ArrayBuffer>): void {
  const { url, method, headers } = request;
  const copy = () => new Request(url, { method, headers, body });
  for (const name of BODY_READERS) {
    Object.defineProperty(request, name, { value: () => Object(copy())[name](), configurable: true });
  }
  Object.defineProperties(request, {
    body: { get: () => copy().body, configurable: true },
    bodyUsed: { value: false, configurable: true },
  });
}

function checkContentType(request: Request): void {
  // A page on another site cannot send this content type without a CORS preflight.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? "")) {
    throw new Refusal(415, 'A POST must have the header "content-type: application/json".');
  }
}

const alreadyRead = () =>
  new Refusal(
    500,
    "The request's body was read before it reached the chat handler. Mount the handler before any body parser, such as express.json() or Fastify's.",
  );

/** An empty body counts as `{}`. */
function parse(text: string): unknown {
  let body: unknown;
  try {
    body = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${messageOf(error)}`);
  }
  if (isDeeper(body, MAX_DEPTH))
    throw new Refusal(400, `The body is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
  return body;
}

async function readBytes(request: Request, maxBytes: number): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = () =>
    new Refusal(
      413,
      `The body is over the limit of ${maxBytes} bytes (maxBodyBytes). Stock clients post the whole history each time; the transport of @thenajs/chat/client posts only the last message.`,
    );
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1)));

/** The field `thena`, in which Thena's own clients say what their page has had. */
export const isPageHints = is.thatHas("an object", {
  before: is.list(is.object),
  dropped: is.list(is.string),
  showsThread: is.boolean,
  mayCut: is.boolean,
  isRegenerated: is.boolean,
});

/** Refuses a value with a 400 unless it has these fields. It may have others, as clients add their own. */
export function checked<Shape>(name: string, value: unknown, fields: Parameters<typeof is.thatHas>[1]): Shape {
  try {
    checkOptions("The request", { [name]: value }, { [name]: is.required(is.thatHas("an object", fields)) });
    return value as Shape;
  } catch (error) {
    throw new Refusal(400, messageOf(error));
  }
}

const APPROVAL = { approved: is.required(is.boolean), reason: is.string };

/** Reads a user's yes or no. Any other field, such as `by` or `expired`, is not the browser's to give. */
export function approvalIn(name: string, value: unknown) {
  const { approved, reason } = checked<{ approved: boolean; reason?: string }>(name, value, APPROVAL);
  return { approved, reason };
}
