// A server asks for input in one of three ways. Since MCP 2026-07-28 it ends the request with `input_required`. Before
// that, it fails the request with the URLs to open, or sends a request of its own while the call is under way.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import {
  type ElicitRequestParams,
  type ElicitResult,
  isInputRequiredResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import type { ToolContext } from "@thenajs/core";
import { ConnectionLost } from "./errors.js";
import type { Journal } from "./options.js";
import { schemaOf } from "./schema.js";

const MAX_ROUNDS = 20;
/** How long to wait for a server that wants to be called again, and asks for nothing. */
const BUSY_MS = 250;

export type Result = Record<string, unknown>;

/** What one request carries of the input so far. */
export interface Input {
  params: { requestState?: string; inputResponses?: Record<string, ElicitResult | undefined> };
  /** Answers a request that an older server sends during the call, or throws. */
  answer(request: ElicitRequestParams): ElicitResult;
  /** Whether to tell a newer server that it may ask, even if the session has not. */
  claimsToAsk: boolean;
}

interface Request {
  key?: string;
  params: ElicitRequestParams;
  response?: ElicitResult;
}

/** Where a call stands between two requests. It is the `memo` of a question, so it must stay readable by later releases. */
interface Progress {
  round: number;
  requests: Request[];
  /** Set for `input_required`. In the other two ways the call has failed, and the next request begins it again. */
  goesOn?: { requestState?: string };
}

interface Caller {
  name: string;
  ctx: ToolContext;
  journal: Journal | undefined;
}

type Send = (input: Input) => Promise<Result>;

/** Calls a tool until it has a result. For each request for input, it pauses the run, and goes on here at the resume. */
export async function callWithInput({ name, ctx, journal }: Caller, send: Send): Promise<Result> {
  const { memo, answer } = journal?.answered(ctx) ?? {};
  let progress = structuredClone(memo ?? { round: 0, requests: [] }) as Progress;
  const isOpen = ({ response }: Request) => !response;
  let problem: string | undefined;

  const answered = progress.requests.find(isOpen);
  if (answer && answered) {
    const response = await responseTo(answered.params, answer);
    if (typeof response === "string") problem = response;
    else if (response.action === "accept" || progress.goesOn) answered.response = response;
    else return failure(`The user declined the server's request: ${describe(answered.params)}`);
  }

  for (let isFirst = true; ; isFirst = false) {
    const open = progress.requests.filter(isOpen).map(({ params }) => params);
    const [next] = open;
    if (next && journal) {
      const wanted = next.mode === "url" ? { url: next.url } : { schema: next.requestedSchema };
      const args = {
        message: next.message,
        ...wanted,
        ...(!progress.goesOn && { startsAgain: true }),
        ...(problem && { problem }),
      };
      return journal.ask(ctx, { name, args, reason: next.message, memo: progress });
    }
    if (next) {
      const cure = 'Nobody can answer here, as mcp() has no "journal".';
      return failure(`The server needs input from the user. ${cure}\n${open.map(describe).join("\n")}`);
    }
    if (progress.round === MAX_ROUNDS) throw new Error(`The server still asks for more after ${MAX_ROUNDS} requests.`);
    if (progress.goesOn && progress.requests.length === 0) await sleep(BUSY_MS, undefined, { signal: ctx.signal });
    const outcome = await sendOnce(progress, send).catch((error) => {
      // A retry would begin at the first request, on which the server has acted already.
      throw !isFirst && error?.retryable ? new ConnectionLost(error.message) : error;
    });
    if ("result" in outcome) return outcome.result;
    for (const { params } of outcome.requests) checkRequest(params);
    progress = { ...outcome, round: progress.round + 1 };
  }
}

async function sendOnce(
  { requests, goesOn }: Progress,
  send: Send,
): Promise<{ result: Result } | Omit<Progress, "round">> {
  const unused = [...requests];
  let unanswered: Request | undefined;
  function answer(params: ElicitRequestParams): ElicitResult {
    const index = unused.findIndex((request) => isDeepStrictEqual(essenceOf(request.params), essenceOf(params)));
    const response = index >= 0 && unused.splice(index, 1)[0]?.response;
    if (response) return response;
    // The server cannot wait for days. "Cancel" would pass for the user's word, so its request fails instead.
    unanswered ??= { params };
    throw new Error("The user is being asked. The call will be made again with the answer.");
  }
  const inputResponses = Object.fromEntries(requests.map(({ key, response }) => [key, response]));
  const params = { ...goesOn, ...(goesOn && requests.length > 0 && { inputResponses }) };

  try {
    const result = await send({ params, answer, claimsToAsk: false }).catch((error) => {
      // The server cannot do without an answer, and says what it wants only to a client that takes questions.
      const wouldAsk = error instanceof MissingRequiredClientCapabilityError && error.requiredCapabilities.elicitation;
      if (!wouldAsk) throw error;
      return send({ params, answer, claimsToAsk: true });
    });
    if (isInputRequiredResult(result)) {
      const asked = Object.entries(result.inputRequests ?? {}).map(([key, { method, params }]) => {
        if (method !== "elicitation/create")
          throw new Error(`The server asks for ${method}, which mcp() does not offer.`);
        return { key, params };
      });
      const { requestState } = result;
      return { requests: asked, goesOn: requestState === undefined ? {} : { requestState } };
    }
    // A server that has done its work without the answer must not be called again.
    return unanswered && result.isError ? { requests: [...requests, unanswered] } : { result };
  } catch (error) {
    if (error instanceof UrlElicitationRequiredError && error.elicitations.length > 0) {
      return { requests: [...requests, ...error.elicitations.map((params) => ({ params }))] };
    }
    if (unanswered && error instanceof ProtocolError) return { requests: [...requests, unanswered] };
    throw error;
  }
}

/** An answer is given only to the very question that the user saw. */
const essenceOf = (params: ElicitRequestParams) => [
  params.message,
  params.mode === "url" ? params.url : params.requestedSchema,
];

/** A page makes a link of the URL, so `javascript:` must not get there. */
function checkRequest(params: ElicitRequestParams | undefined): void {
  const isSound =
    params?.mode === "url" ? /^https?:\/\//i.test(params.url) : params?.requestedSchema?.type === "object";
  if (!isSound || typeof params?.message !== "string") {
    throw new Error("The server asks for input, but with neither a form nor an http or https address.");
  }
}

/** What to tell the server, or else what is wrong with the answer. */
async function responseTo(
  params: ElicitRequestParams,
  answer: { output: unknown } | { error: string },
): Promise<ElicitResult | string> {
  const output = "error" in answer ? false : valueIn(answer.output);
  if (output === false) return { action: "decline" };
  // Accepting is consent, so what was not asked for, such as "no" or `{ approved: false }`, must not pass for it.
  if (params.mode === "url") return output === true ? { action: "accept" } : "The answer must be true or false.";
  const form = schemaOf({ ...params.requestedSchema, additionalProperties: false });
  const result = await form["~standard"].validate(output === true ? {} : output);
  if (!result.issues) return { action: "accept", content: result.value as ElicitResult["content"] };
  return result.issues.map(({ path = [], message }) => `${path.join(".") || "The answer"} ${message}.`).join(" ");
}

/** An AG-UI page gives a tool's result as JSON text. */
function valueIn(output: unknown): unknown {
  try {
    return typeof output === "string" ? JSON.parse(output) : output;
  } catch {
    return output;
  }
}

function describe(params: ElicitRequestParams): string {
  const fields = params.mode === "url" ? [] : Object.keys(params.requestedSchema.properties ?? {});
  const wanted = params.mode === "url" ? `Open ${params.url}` : fields.length > 0 && `Fields: ${fields.join(", ")}`;
  return wanted ? `"${params.message}" ${wanted}` : `"${params.message}"`;
}

/** A result and not an error, in which core would mask the parts of a URL that make it work. */
const failure = (text: string): Result => ({ content: [{ type: "text", text }], isError: true });
