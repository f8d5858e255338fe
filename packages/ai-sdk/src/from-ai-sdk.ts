import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3ProviderTool,
  SharedV3ProviderOptions,
  SharedV3Warning,
} from "@ai-sdk/provider";
import { checkOptions, is, isSampling, type Provider, type Sampling } from "@thenajs/core";
import {
  claudeDefersTools,
  defineProvider,
  isPricing,
  isPromptCache,
  type Pricing,
  type PromptCache,
} from "@thenajs/core/provider";
import { markForCache, needsMarks } from "./prompt-cache.js";
import { readResult, readStream } from "./reply.js";
import { callOptionsOf, type Metadata, withSchemaAccepted } from "./request.js";
import { type SupportedUrls, takesUrl } from "./urls.js";

/** A language model from an AI SDK provider package that follows version 3 or 4 of the specification. */
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

export interface AiSdkOptions {
  /** Defaults, which an agent's own `sampling` overrides key by key. */
  sampling?: Sampling;
  pricing?: Pricing;
  /** The files that the model reads, such as `["image/*"]`, or `[]` for text only. By default its package decides. */
  mediaTypes?: string[];
  /** Settings for the provider package, keyed by the package's name, as in the AI SDK. */
  providerOptions?: Record<string, Record<string, unknown>>;
  /** The provider's own tools by name, such as `{ search: google.tools.googleSearch({}) }`. No guard sees the calls of those that it runs. */
  providerTools?: Record<string, object>;
  /** Claude's prompts are marked for its cache by default. `"1h"` keeps them for an hour, and `false` sets no marks. */
  promptCache?: PromptCache;
  /** Whether to use Anthropic's deferred tools for `toolSearch`. By default, `@ai-sdk/anthropic` does from Claude 4.5 on. */
  deferTools?: boolean;
  /** How hard the model thinks. It needs a package for AI SDK 7. */
  reasoning?: "provider-default" | "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
}

const MAX_WARNINGS = 100;
const RULES = {
  sampling: isSampling,
  pricing: isPricing,
  mediaTypes: is.list(is.text),
  providerOptions: is.object,
  providerTools: is.object,
  promptCache: isPromptCache,
  deferTools: is.boolean,
  reasoning: is.oneOf("provider-default", "none", "minimal", "low", "medium", "high", "xhigh", "max"),
};

/**
 * Any AI SDK language model, as a provider.
 *
 * @example
 * fromAiSdk(google("gemini-2.5-flash"));
 */
export function fromAiSdk(languageModel: AiSdkModel, options: AiSdkOptions = {}): Provider {
  checkModel(languageModel);
  checkOptions("fromAiSdk()", options, RULES);
  const { provider, modelId, specificationVersion } = languageModel;
  const { reasoning, deferTools = provider === "anthropic.messages" && claudeDefersTools(modelId) } = options;
  if (reasoning && specificationVersion === "v3")
    throw new TypeError('fromAiSdk(): "reasoning" needs a package for AI SDK 7. Update it, or use "providerOptions".');
  if (deferTools && !provider.includes("anthropic"))
    throw new TypeError(`fromAiSdk(): "deferTools" works only with Anthropic's API, and not ${provider}. Remove it.`);
  // A v4 model is used through the v3 types. What v4 adds is typed where it is used.
  const model = languageModel as LanguageModelV3;
  const providerOptions = options.providerOptions as SharedV3ProviderOptions | undefined;
  const providerTools = Object.entries(options.providerTools ?? {}).map(providerToolOf);
  const warn = warner(`${provider} (${modelId})`);
  const { promptCache = needsMarks(modelId, providerOptions) } = options;
  const settings = providerTools.length > 0 ? [providerOptions, providerTools] : providerOptions;
  let supportedUrls: SupportedUrls | undefined;

  /** A provider's tool that runs here, such as Anthropic's "bash", stands for the agent's tool of the same name. */
  function withProviderTools(own: LanguageModelV3CallOptions["tools"] = []) {
    const offered = providerTools.filter(({ name }) => {
      const { execute, isProviderExecuted = !execute } = Object(options.providerTools?.[name]);
      if (isProviderExecuted || own.some((tool) => tool.name === name)) return true;
      const message = `"providerTools.${name}" runs in your process, so it was left out. Give it to the agent too, with fromAiSdkTools().`;
      warn({ type: "other", message });
      return false;
    });
    const all = [...own.filter(({ name }) => !offered.some((tool) => tool.name === name)), ...offered];
    return all.length > 0 ? all : undefined;
  }

  const defined = defineProvider<Metadata>({
    name: provider,
    model: modelId,
    keySetting: 'the "apiKey" of the AI SDK provider, or its environment variable',
    sampling: options.sampling,
    pricing: options.pricing,
    mediaTypes: options.mediaTypes,
    settings: reasoning ? { reasoning, settings } : settings,
    dialect: {
      // Pass all bytes on, and let the provider package reject what its model cannot read. `filesInResults` stays off,
      // because several packages would send a file in a tool result as JSON text.
      reads: (file) => file.data !== undefined || !supportedUrls || takesUrl(provider, supportedUrls, file),
      callId: /^[\w-]{1,40}$/,
      bindsReasoning: modelId.includes("claude"),
      sendsToolChoice: true,
      defersTools: deferTools,
    },
    async send(prompt, stream) {
      const call = { ...callOptionsOf(prompt, specificationVersion), ...(reasoning && { reasoning }) };
      call.providerOptions = withSchemaAccepted(provider, call.responseFormat, providerOptions);
      call.tools = withProviderTools(call.tools);
      if (promptCache) markForCache(call, promptCache);
      const { toolChoice } = prompt;
      if (toolChoice && call.tools)
        call.toolChoice =
          typeof toolChoice === "string" ? { type: toolChoice } : { type: "tool", toolName: toolChoice.name };
      if (prompt.onToken) return readStream((await model.doStream(call)).stream, prompt, stream, warn);
      const result = await model.doGenerate(call);
      result.warnings?.forEach(warn);
      return readResult(result, stream);
    },
  });
  return {
    ...defined,
    async chat(request) {
      // A package may give these as a promise.
      supportedUrls ??= await model.supportedUrls;
      return defined.chat(request);
    },
  };
}

function providerToolOf([name, tool]: [string, object]): LanguageModelV3ProviderTool {
  const { type, id, args = {} } = Object(tool) as Partial<LanguageModelV3ProviderTool>;
  if (type === "provider" && id) return { type, id, name, args };
  throw new TypeError(
    `fromAiSdk(): "providerTools.${name}" must be a provider's own tool, such as google.tools.googleSearch({}). ` +
      'Give your own tools to the agent, in its "tools".',
  );
}

/** Emits a package's warnings, such as a setting that it ignored. Each is emitted once, and not on every call. */
function warner(who: string) {
  const seen = new Set<string>();
  return (warning: SharedV3Warning) => {
    const { type, feature, details, message } = warning as Record<string, string>;
    const text = [who, type, feature, details, message].filter(Boolean).join(": ");
    if (seen.size >= MAX_WARNINGS || seen.has(text)) return;
    seen.add(text);
    process.emitWarning(text, "AiSdkWarning");
  };
}

function checkModel(model: AiSdkModel): void {
  if (typeof model?.doGenerate !== "function" || typeof model.doStream !== "function") {
    throw new TypeError(
      'fromAiSdk() takes a language model, such as google("gemini-2.5-flash"): not its name, or the provider.',
    );
  }
  if (!["v3", "v4"].includes(model.specificationVersion)) {
    throw new TypeError(
      `fromAiSdk(): ${model.provider} follows specification ${model.specificationVersion}, not v3 or v4. ` +
        "Install the version of its package that is made for AI SDK 6 or 7.",
    );
  }
}
