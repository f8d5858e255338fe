import type { Budget, RunUsage } from "../define/context.js";
import { BudgetExceededError } from "../messages/errors.js";
import { isInside } from "../messages/path.js";
import type { Provider, Usage } from "../messages/provider.js";
import type { Scope } from "../stopping/scope.js";

export type CallKind = "chatCalls" | "toolCalls";

const LIMITS = {
  chatCalls: [
    ["maxChatCalls", "chatCalls"],
    ["maxTokens", "tokens"],
    ["maxCostUsd", "costUsd"],
  ],
  toolCalls: [["maxToolCalls", "toolCalls"]],
} as const;

/**
 * Counts what a run spends, and enforces its budget. A nested run with a budget of its own gets its own meter, which
 * passes every count on to the `outer` one.
 */
export class BudgetMeter {
  chatCalls = 0;
  toolCalls = 0;
  tokens = 0;
  costUsd = 0;
  #startedAt = performance.now();
  #endedAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  /**
   * Each `run.spend(amounts, path)`, in one list for all meters of a run. A nested meter reads its share from the list,
   * because the amount may be reported before the nested run starts, as it is on a resume.
   */
  readonly #spentAtPaths: { path: string; amounts: Partial<RunUsage> }[];
  #spentAtPathsRead = 0;

  constructor(
    private budget: Budget | undefined,
    private readonly scope: Scope,
    private readonly outer?: { meter: BudgetMeter; path: string },
  ) {
    this.#spentAtPaths = outer ? outer.meter.#spentAtPaths : [];
    this.#startClock();
  }

  setBudget(budget: Budget): void {
    this.budget = { ...budget };
    clearTimeout(this.#timer);
    this.#startClock();
  }

  usage(): RunUsage {
    const { chatCalls, toolCalls, tokens, costUsd } = this;
    return { chatCalls, toolCalls, tokens, costUsd, elapsedMs: (this.#endedAt ?? performance.now()) - this.#startedAt };
  }

  get limitsTokens(): boolean {
    return this.budget?.maxTokens !== undefined || this.outer?.meter.limitsTokens === true;
  }

  /** Throws if this budget, or an outer one, has no room for one more call. The outermost budget is asked first. */
  admit(kind: CallKind): void {
    this.outer?.meter.admit(kind);
    if (!this.budget) return;
    // The timer alone is not enough: it cannot fire while synchronous work blocks the event loop.
    if (this.#timeLeft() <= 0) throw this.#expire();
    if (this.outer) this.#addSpentInside(this.outer.path);
    for (const [limit, spent] of LIMITS[kind]) {
      if (this[spent] >= (this.budget[limit] ?? Infinity)) throw this.#exceeded(limit);
    }
  }

  count(kind: CallKind, calls: number): void {
    this[kind] += calls;
    this.outer?.meter.count(kind, calls);
  }

  charge(usage: Usage, provider: Provider): void {
    this.outer?.meter.charge(usage, provider);
    this.tokens += (usage.promptTokens ?? 0) + (usage.completionTokens ?? 0);
    this.costUsd += usage.costUsd ?? 0;
    if (usage.costUsd !== undefined || this.budget?.maxCostUsd === undefined) return;
    const cure = 'Give the provider its "pricing", or limit maxTokens instead.';
    this.scope.abort(new Error(`budget.maxCostUsd is set, but provider "${provider.name}" reports no cost. ${cure}`));
  }

  spend(amounts: Partial<RunUsage>, path?: string): void {
    this.#add(amounts);
    if (path !== undefined) this.#spentAtPaths.push({ path, amounts: { ...amounts } });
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

  #addSpentInside(root: string): void {
    for (const { path, amounts } of this.#spentAtPaths.slice(this.#spentAtPathsRead))
      if (isInside(path, root)) this.#add(amounts);
    this.#spentAtPathsRead = this.#spentAtPaths.length;
  }

  #exceeded(limit: keyof Budget): BudgetExceededError {
    const whose = this.outer ? "The nested run" : "The run";
    const message = `${whose} has reached budget.${limit} (${this.budget?.[limit]}). Raise it to let it go further.`;
    return this.scope.limitInterrupt(new BudgetExceededError(limit, message));
  }
}
