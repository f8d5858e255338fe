import type { Budget, RunUsage } from "../define/context.js";
import { BudgetExceededError } from "../model/errors.js";
import type { Provider, Usage } from "../model/provider.js";
import type { Scope } from "./scope.js";

export type CallKind = "chatCalls" | "toolCalls";

const LIMITS = {
  chatCalls: [
    ["maxChatCalls", "chatCalls"],
    ["maxTokens", "tokens"],
    ["maxCostUsd", "costUsd"],
  ],
  toolCalls: [["maxToolCalls", "toolCalls"]],
} as const;

/** What a run has spent, against its budget. A nested run with a budget of its own has one, under its caller's. */
export class Ledger {
  chatCalls = 0;
  toolCalls = 0;
  tokens = 0;
  costUsd = 0;
  #startedAt = performance.now();
  #endedAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** What `run.spend` was told with a path, and how much of that list a nested ledger has read. */
  readonly #placed: { path: string; amounts: Partial<RunUsage> }[];
  #read = 0;

  constructor(
    private readonly budget: Budget | undefined,
    private readonly scope: Scope,
    private readonly outer?: { ledger: Ledger; path: string },
  ) {
    this.#placed = outer ? outer.ledger.#placed : [];
    this.#startClock();
  }

  usage(): RunUsage {
    const { chatCalls, toolCalls, tokens, costUsd } = this;
    return { chatCalls, toolCalls, tokens, costUsd, elapsedMs: (this.#endedAt ?? performance.now()) - this.#startedAt };
  }

  /** Throws if a budget has no room for one more call, the outermost first. */
  admit(kind: CallKind): void {
    this.outer?.ledger.admit(kind);
    if (!this.budget) return;
    // Work that blocks the event loop holds the timer back too.
    if (this.#timeLeft() <= 0) throw this.#expire();
    if (this.outer) this.#readPlaced(this.outer.path);
    for (const [limit, spent] of LIMITS[kind]) {
      if (this[spent] >= (this.budget[limit] ?? Infinity)) throw this.#exceeded(limit);
    }
  }

  count(kind: CallKind, calls: number): void {
    this[kind] += calls;
    this.outer?.ledger.count(kind, calls);
  }

  charge(usage: Usage, provider: Provider): void {
    this.outer?.ledger.charge(usage, provider);
    this.tokens += (usage.promptTokens ?? 0) + (usage.completionTokens ?? 0);
    this.costUsd += usage.costUsd ?? 0;
    if (usage.costUsd !== undefined || this.budget?.maxCostUsd === undefined) return;
    const cure = 'Give the provider its "pricing", or limit maxTokens instead.';
    this.scope.abort(new Error(`budget.maxCostUsd is set, but provider "${provider.name}" reports no cost. ${cure}`));
  }

  spend(amounts: Partial<RunUsage>, path?: string): void {
    this.#add(amounts);
    if (path !== undefined) this.#placed.push({ path, amounts: { ...amounts } });
    if (!amounts.elapsedMs || this.#endedAt !== undefined) return;
    this.#startedAt -= amounts.elapsedMs;
    this.#startClock();
  }

  stopClock(): void {
    this.#endedAt ??= performance.now();
    clearTimeout(this.#timer);
  }

  #startClock(): void {
    if (this.budget?.maxDurationMs === undefined) return;
    clearTimeout(this.#timer);
    const left = this.#timeLeft();
    if (left > 0) this.#timer = setTimeout(() => this.#expire(), left);
    else this.#expire();
  }

  #timeLeft(): number {
    const most = this.budget?.maxDurationMs;
    return most === undefined ? Infinity : most - (performance.now() - this.#startedAt);
  }

  #expire(): BudgetExceededError {
    const error = this.#exceeded("maxDurationMs");
    this.scope.abort(error);
    return error;
  }

  #add({ chatCalls = 0, toolCalls = 0, tokens = 0, costUsd = 0 }: Partial<RunUsage>): void {
    this.chatCalls += chatCalls;
    this.toolCalls += toolCalls;
    this.tokens += tokens;
    this.costUsd += costUsd;
  }

  #readPlaced(root: string): void {
    for (const { path, amounts } of this.#placed.slice(this.#read)) if (path.startsWith(`${root}/`)) this.#add(amounts);
    this.#read = this.#placed.length;
  }

  #exceeded(limit: keyof Budget): BudgetExceededError {
    const whose = this.outer ? "The nested run" : "The run";
    const message = `${whose} has reached budget.${limit} (${this.budget?.[limit]}). Raise it to let it go further.`;
    return this.scope.confine(new BudgetExceededError(limit, message));
  }
}
