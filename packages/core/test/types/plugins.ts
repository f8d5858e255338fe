// Plugins as users write them, with no annotation but ThenaPlugin. Compiled under strict types, and run.
import { type ChatTurn, contextWindow, type Message, type RunContext, type ThenaPlugin } from "@thenajs/core";

export function memo(): ThenaPlugin {
  const turns = new Map<string, ChatTurn>();
  const keyOf = (messages: Message[]) => JSON.stringify(messages);
  const keep = (key: string, turn: ChatTurn) => {
    turns.set(key, turn);
    return turn;
  };
  return {
    name: "memo",
    chat: async (inv, next) => {
      const known = turns.get(keyOf(inv.messages));
      if (!known) return keep(keyOf(inv.messages), await next());
      inv.meta({ cacheHit: true });
      return known;
    },
  };
}

const mayShip = (run: RunContext) => run.data.role === "admin";

export const gatekeeper: ThenaPlugin = {
  name: "gatekeeper",
  tool: async (inv, next) => {
    inv.args.service = inv.args.service.trim();
    return inv.name === "ship" && !mayShip(inv.run) ? { content: "Ask an admin.", isError: true } : next();
  },
};

export const timings = (record: (name: string, ms: number) => void): ThenaPlugin => ({
  name: "timings",
  onEvent(event) {
    if (event.phase === "end") record(event.kind, event.durationMs!);
  },
});

export const connected = (connect: (url: string) => Promise<{ close(): void }>): ThenaPlugin => ({
  name: "connected",
  url: "db://local",
  async setup() {
    this.connection = await connect(this.url);
  },
  async dispose() {
    await this.connection?.close();
  },
});

export const trimmed: ThenaPlugin = {
  name: "trimmed",
  chat: contextWindow({ maxTurns: 3, maxChars: 10_000, maxCharsPerTool: 500 }),
};
