/** A function is called for each request, as for a token that expires. */
type Resolvable<Value> = Value | (() => Value | PromiseLike<Value>);

export interface ClientOptions {
  /** The handler's `basePath`, or its URL. "/api/chat" by default. */
  api?: string | undefined;
  headers?: Resolvable<Record<string, string> | Headers> | undefined;
  credentials?: Resolvable<"omit" | "same-origin" | "include"> | undefined;
  /** Extra fields for each POST, which `authorize` gets. */
  body?: Resolvable<object> | undefined;
  fetch?: typeof fetch | undefined;
}

export const pathOf = (threadId: string) => `/${encodeURIComponent(threadId)}`;

/** Rejects with the server's text, and with its `status`. */
export async function call(
  method: string,
  path: string,
  options: ClientOptions,
  { body, tolerated }: { body?: object; tolerated?: number } = {},
) {
  const { api = "/api/chat", fetch = globalThis.fetch } = options;
  const resolve = async <Value>(given: Resolvable<Value>) =>
    typeof given === "function" ? (given as () => Value)() : given;
  const headers = new Headers(await resolve(options.headers));
  if (body) headers.set("content-type", "application/json");
  const response = await fetch(`${api.replace(/\/$/, "")}${path}`, {
    method,
    credentials: await resolve(options.credentials),
    headers: Object.fromEntries(headers),
    body: body && JSON.stringify({ ...(await resolve(options.body)), ...body }),
  });
  if (response.ok || response.status === tolerated) return response;
  const { status } = response;
  throw Object.assign(new Error((await response.text()) || `The chat server answered with status ${status}.`), {
    status,
  });
}
