import crypto from "node:crypto";

/** In hexadecimal. `crypto.hash` takes half the time for short data, but Node has it only from 20.12. */
export const sha256 = (data: Buffer | string): string =>
  crypto.hash ? crypto.hash("sha256", data, "hex") : crypto.createHash("sha256").update(data).digest("hex");
