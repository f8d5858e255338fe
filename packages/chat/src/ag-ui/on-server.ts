/** The server names a file by its path, which a page on another origin would look for on its own. */
export function onServer(url: string, api = ""): string {
  const origin = /^(https?:)?\/\/[^/?#]+/i.exec(api)?.[0] ?? "";
  return /^\/(?!\/)/.test(url) ? origin + url : url;
}
