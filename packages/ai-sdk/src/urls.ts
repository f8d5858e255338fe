import type { Attachment } from "@thenajs/core";

/** A model's patterns of the URLs that it takes, by media type, as in `image/*`. */
export type SupportedUrls = Record<string, RegExp[]>;

/** Whether a package passes this file's URL on. The AI SDK downloads the others, which Thena never does. */
export function takesUrl(provider: string, supported: SupportedUrls, { mediaType, url = "" }: Attachment): boolean {
  // Chat Completions takes an image by URL, although some packages for that API do not say so.
  if (provider.endsWith(".chat") && mediaType.startsWith("image/")) return true;
  return ["*", "*/*", mediaType.replace(/\/.*/, "/*"), mediaType].some((type) =>
    supported[type]?.some((pattern) => url.toLowerCase().search(pattern) >= 0),
  );
}
