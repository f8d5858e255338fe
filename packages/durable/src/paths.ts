import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { is } from "@thenajs/core";

export const isPath = is.either(
  is.text,
  is.rule("a file URL", (url) => url instanceof URL && url.protocol === "file:"),
);

export const toPath = (path: string | URL) => (path instanceof URL ? fileURLToPath(path) : resolve(path));
