import { createHash } from "node:crypto";

/** Stored paths, cache keys and `providerData` hold this hash, so its output must never change. */
export const hashOf = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 24);
