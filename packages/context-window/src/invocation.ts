// The parts of core's types that this package uses. Core re-exports this package, so importing core would be a cycle.

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  agent?: string;
  sent?: true;
  toolCalls?: { id: string; name: string; arguments: unknown }[];
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  reasoning?: string;
  attachments?: { mediaType: string; data?: string; url?: string; filename?: string | undefined }[];
  providerData?: unknown;
}

export interface ToolSpec {
  name: string;
  description: string;
  parameters: object;
  pinned?: boolean | undefined;
}

export interface OutputSchema {
  "~standard": { jsonSchema: { input(options: { target: "draft-07" }): object } };
}

export interface WindowInvocation {
  messages: Message[];
  tools: ToolSpec[];
  output?: OutputSchema | undefined;
  readonly path: string;
  /** For `summarize` to pass to any request that it makes. */
  readonly signal: AbortSignal;
  readonly agent?: { readonly name: string };
  readonly run: { readonly notes: Record<string, unknown> };
  readonly ctx: {
    runWorkflow<Output = string>(
      definition: { new (): object; readonly "~output"?: Output },
      options: { prompt: string; budget?: object; key?: string },
    ): Promise<Output>;
  };
  meta(values: Record<string, unknown>): void;
}
