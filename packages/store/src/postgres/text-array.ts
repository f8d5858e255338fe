const TEXT_TYPE = 25;

/** A `text[]` in Postgres's binary format. `pg` would escape each quote of an array, which takes seconds for a long line. */
export function textArray(texts: string[]): Buffer {
  // The dimensions, whether there are NULLs, the type, the length, and the first index.
  const header = [1, 0, TEXT_TYPE, texts.length, 1];
  const buffer = Buffer.allocUnsafe(
    texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 4 * header.length),
  );
  let at = 0;
  for (const number of header) at = buffer.writeInt32BE(number, at);
  for (const text of texts) {
    const bytes = buffer.write(text, at + 4);
    at = buffer.writeInt32BE(bytes, at) + bytes;
  }
  return buffer;
}
