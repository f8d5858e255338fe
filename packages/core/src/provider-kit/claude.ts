// What the providers that reach Claude by different routes must agree on.
import { is, type Rule } from "../checks/options.js";

/** `true` keeps a prompt for five minutes, `"1h"` for an hour, and `false` asks for no caching. */
export type PromptCache = boolean | "1h";

export const isPromptCache: Rule = is.either(is.boolean, is.oneOf("1h"));

/** Whether this is a Claude that takes deferred tools, as those from version 4.5 on do. */
export const claudeDefersTools = (model: string) => /claude-[a-z]+-(4[-.][5-9]|[5-9]|\d\d)\b/.test(model);
