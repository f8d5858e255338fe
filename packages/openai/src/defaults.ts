/** From GPT-5.6 on, Chat Completions refuses tools. It never served the pro, Codex and deep research models. */
const NEEDS_RESPONSES = /^gpt-(5\.([6-9]|\d\d)|[6-9])|^(gpt-5|o\d).*-(pro|codex|deep-research)\b/;

/** Fields that Chat Completions has and Responses refuses. */
const CHAT_FIELDS = [
  "audio",
  "frequency_penalty",
  "logit_bias",
  "logprobs",
  "max_completion_tokens",
  "modalities",
  "n",
  "prediction",
  "presence_penalty",
  "reasoning_effort",
  "response_format",
  "seed",
  "stop",
  "stream_options",
  "verbosity",
  "web_search_options",
];

/** The API to use at OpenAI's own address. An `extraBody` that was written for Chat Completions keeps that API. */
export const defaultApi = (model: string, extraBody: object = {}) =>
  NEEDS_RESPONSES.test(model) && !CHAT_FIELDS.some((field) => field in extraBody) ? "responses" : "chat";

/** Whether the model takes tools in the middle of its input, as those from GPT-5.4 on do, apart from the nano models. */
export const takesAdditionalTools = (model: string) => /^gpt-(5\.([4-9]|\d\d)|[6-9])(?!.*nano)/.test(model);

/** The hosted APIs that are known to stream. A private server or gateway may not, or may leave out the usage. */
export const HOSTED_API =
  /^https:\/\/([\w-]+\.)*(openai\.com|azure\.com|googleapis\.com|deepseek\.com|groq\.com|mistral\.ai|openrouter\.ai)(\/|$)/;
