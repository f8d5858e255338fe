import { is } from "@thenajs/core";
import { postAgUi } from "./ag-ui/route.js";
import { getStream, getThread, postTurn } from "./ai-sdk/routes.js";
import { checked, extraFieldsOf, isId, readJson } from "./http/body.js";
import { getFile } from "./http/files.js";
import { emptyResponse, jsonResponse, Refusal } from "./http/refusal.js";
import { userMessage } from "./http/user-message.js";
import { basePathOf, checkCaller } from "./options.js";
import { isTitle, type Threads } from "./threads.js";
import { stop, submit } from "./turns/actions.js";
import { type Service, type ThreadRequest, threadAt } from "./turns/service.js";

/** A URL drops "." and "..", and cannot encode a lone surrogate. No route could load, stop or delete such a thread. */
const NOT_IN_A_URL = /^\.\.?$|\p{Surrogate}/u;

export async function route(service: Service, threads: Threads, request: Request): Promise<Response> {
  const { options } = service;
  const url = new URL(request.url);
  const [threadId, action, file, ...rest] = segmentsOf(url.pathname, basePathOf(options));
  if (request.method === "OPTIONS") {
    throw new Refusal(
      405,
      "The chat handler answers no preflight. For a page on another origin, put CORS middleware before it.",
    );
  }
  const isAgUi = request.method === "POST" && threadId === "ag-ui" && action === undefined;
  const { body, refusal } = await readJson(request, options.maxBodyBytes ?? 10_000_000);
  const authorize = async () => options.authorize(request, { body: extraFieldsOf(body, isAgUi) });
  // An `authorize` that reads a bad body throws, and the refusal says what is wrong with that body.
  const caller = await authorize().catch((error) => Promise.reject(refusal ?? error));
  if (!caller) throw new Refusal(401, "You are not signed in.");
  checkCaller(caller);
  if (refusal) throw refusal;
  service.worker();

  const forThread = (id: string | undefined): ThreadRequest => {
    checked("thread", { id }, { id: is.required(isId) });
    if (NOT_IN_A_URL.test(id as string)) {
      throw new Refusal(400, `A URL cannot hold the thread id ${JSON.stringify(id)}. Choose another.`);
    }
    return { caller, request, thread: threadAt(service, { owner: caller.owner, id: id as string }), ...service };
  };
  const checkedId = () => forThread(threadId).thread.address.id;
  if (isAgUi) return postAgUi(body, forThread);
  const pattern = [threadId && ":id", action, file && ":file", ...rest].filter(Boolean).join("/");
  switch (`${request.method} /${pattern}`) {
    case "POST /":
      return postTurn(body, forThread);
    case "GET /":
      return getThreads(threads, caller.owner, url.searchParams);
    case "GET /:id":
      return getThread(forThread(threadId), url.searchParams.get("since") ?? undefined);
    case "GET /:id/stream":
      return getStream(forThread(threadId));
    case "GET /:id/files/:file":
      return getFile(forThread(threadId), file as string);
    case "POST /:id/send":
      return postSend(forThread(threadId), body);
    case "POST /:id/stop":
      return stop(forThread(threadId)).then(emptyResponse);
    case "POST /:id/rename": {
      const { title } = checked<{ title: string }>("body", body, { title: is.required(isTitle) });
      if (await threads.update(caller.owner, checkedId(), { title })) return emptyResponse();
      throw new Refusal(404, "There is no such thread.");
    }
    case "DELETE /:id":
      return threads.remove(caller.owner, checkedId()).then(emptyResponse);
    default:
      throw new Refusal(404, "The chat handler has no such route. The README of @thenajs/chat lists its routes.");
  }
}

function segmentsOf(path: string, basePath: string): string[] {
  const base = basePath.replace(/\/?$/, "/");
  if (!`${path}/`.startsWith(base))
    throw new Refusal(404, `The chat handler serves only paths under its basePath, ${base}`);
  try {
    return path.slice(base.length).split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    throw new Refusal(400, "The path is not valid. Encode a thread's id with encodeURIComponent().");
  }
}

/** `GET /?limit=&after=` */
async function getThreads(threads: Threads, owner: string, query: URLSearchParams): Promise<Response> {
  const limit = Number(query.get("limit") ?? 20);
  if (!is.positiveCount.test(limit) || limit > 100)
    throw new Refusal(400, '"limit" must be a whole number from 1 to 100.');
  const after = query.get("after") || undefined;
  if (after && !/^[\w :-]{1,100}$/.test(after)) throw new Refusal(400, '"after" must be the "next" of a page.');
  const page = await threads.list({ owner, limit, after });
  const shown = page.threads.map(({ id, title, preview, status, updatedAt }) => ({
    id,
    title,
    preview,
    status,
    updatedAt,
  }));
  return jsonResponse({ threads: shown, next: page.next });
}

/** `POST /:id/send` */
async function postSend(asked: ThreadRequest, body: unknown): Promise<Response> {
  const { id, text } = checked<{ id: string; text: string }>("body", body, {
    id: is.required(isId),
    text: is.required(is.text),
  });
  await submit(asked, userMessage({ id, parts: [{ type: "text", text }] }), "send");
  await asked.feeds.drivenFeed(asked.thread.head?.next?.id)?.onSent?.();
  return emptyResponse();
}
