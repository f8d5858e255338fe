import type { Target, Wire } from "../wire.js";
import { readReply } from "./reply.js";
import { dialectOf, requestOf } from "./request.js";

export const chatCompletions = (target: Target): Wire => ({
  dialect: dialectOf(target),
  body: (prompt) => requestOf(prompt, target),
  post: (client, body, options) => client.chat.completions.create(body as never, options),
  read: readReply,
});
