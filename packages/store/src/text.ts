/** NUL, which Postgres refuses, and a lone surrogate, which UTF-8 cannot hold. */
export const UNSTORABLE = /[\0\p{Surrogate}]/u;

const ESCAPED = "\x01";

/** Makes any string fit for a server that stores UTF-8 text. Ordinary text stays as it is. */
export const encode = (text: string) =>
  text.startsWith(ESCAPED) || UNSTORABLE.test(text) ? ESCAPED + JSON.stringify(text) : text;

export const decode = (text: string): string => (text.startsWith(ESCAPED) ? JSON.parse(text.slice(1)) : text);

/** One character for each byte of UTF-8, so that `<` compares as Redis and Postgres do. */
export const toBytes = (text: string) => Buffer.from(text).toString("latin1");

export const fromBytes = (bytes: string) => Buffer.from(bytes, "latin1").toString();
