import type {
  ChatInvocation,
  ChatTurn,
  DeliveryInvocation,
  Message,
  RunInvocation,
  ToolInvocation,
  ToolOutput,
  ValidationInvocation,
} from "@thenajs/core";

/** What a cassette does with its file. `replayer` and `auto` each implement this. */
export interface Mode {
  /** Reads the recorded runs. */
  load(): Promise<void>;
  start(inv: RunInvocation): CassetteRun;
}

/** Records or replays the calls of one run. */
export interface CassetteRun {
  chat(inv: ChatInvocation, next: () => Promise<ChatTurn>): Promise<ChatTurn>;
  /** Is told what the caller of a tool wrote, which the schema and `beforeTool` may go on to change. */
  noteWritten?(inv: ValidationInvocation): void;
  tool(inv: ToolInvocation, next: () => Promise<ToolOutput>): Promise<ToolOutput>;
  deliverSent(inv: DeliveryInvocation, next: () => Promise<Message[]>): Promise<Message[]>;
  end(failed?: { error: unknown }): Promise<void>;
}
