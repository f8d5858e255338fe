import { isPlainObject } from "../checks/json.js";
import { checkValue, is } from "../checks/options.js";
import { type Budget, isBudget, type RunContext, type RunState, type Untyped } from "../define/context.js";
import { type Attachment, isAttachment } from "../messages/message.js";
import type { LogOption } from "../observe/log.js";
import type { ReportOption } from "../observe/report.js";
import { isSignal } from "../onion/attempt.js";

export interface RunOptions<Data = Untyped> {
  prompt: string;
  attachments?: Attachment[] | undefined;
  /** The `state` of the conversation's last run. */
  state?: Partial<RunState> | undefined;
  /** The caller's own: tenant, user, handles. It never reaches a model, an event or a report. */
  data?: Data | undefined;
  budget?: Budget | undefined;
  signal?: AbortSignal | undefined;
  runId?: string | undefined;
  /** Labels to find the run by, such as a tenant or a prompt variant. Events, reports and journals have them. */
  tags?: Readonly<Record<string, string>> | undefined;
  /** Keeps the run's parts, so that `parts()` can be called at any time. */
  stream?: boolean | undefined;
  log?: LogOption | undefined;
  report?: ReportOption | undefined;
}

export interface RunInvocation<Data = Untyped> {
  /** The id of the run's root node. */
  readonly id: string;
  /** The options of `app.run`. */
  readonly input: Readonly<RunOptions<Data>>;
  readonly run: RunContext<Data>;
  /** Replaces the run's budget. Call it before `next()`. */
  setBudget(budget: Budget): void;
  /** Writes onto the run's root node. */
  meta(values: Record<string, unknown>): void;
}

export type RunMiddleware<Data = Untyped> = (inv: RunInvocation<Data>, next: () => Promise<unknown>) => unknown;

/** For `checkOptions`. A run's id becomes a file name, so it must not be able to point outside a folder. */
export const isRunId = is.rule(
  'up to 128 letters, digits, "_", "." or "-", and not dots alone',
  (id) => typeof id === "string" && /^(?!\.+$)[\w.-]{1,128}$/.test(id),
);

export const isAttachments = is.list(isAttachment);

const isMessage = is.thatHas("a message ({ role, content })", {
  role: is.required(is.oneOf("system", "user", "assistant", "tool")),
  content: is.required(is.string),
  attachments: isAttachments,
  toolCalls: is.list(is.thatHas("a tool call", { id: is.required(is.text), name: is.required(is.string) })),
});

/** For `checkOptions`. */
export const isTags = is.rule("an object of strings", isPlainObject, (owner, tags: object, name) => {
  for (const [key, value] of Object.entries(tags)) checkValue(owner, value, `${name}.${key}`, is.string);
});

export const OBSERVE_RULES = {
  log: is.either(is.boolean, is.oneOf("verbose"), is.function),
  report: is.either(is.boolean, is.shape({ dir: is.text, content: is.boolean })),
};

const INPUT_RULES = { prompt: is.required(is.string), attachments: isAttachments, budget: isBudget };

export const NESTED_RUN_RULES = { ...INPUT_RULES, key: is.text, onFinish: is.function };

/** For `checkOptions`, in a plugin that stores the input of a run which starts later. They refuse what `app.run()` would. */
export const runInputRules = Object.freeze({
  ...INPUT_RULES,
  state: is.shape({ history: is.list(isMessage), memory: is.list(is.string), notes: is.object }),
  runId: isRunId,
  tags: isTags,
});

export const RUN_RULES = {
  ...runInputRules,
  data: is.anything,
  signal: isSignal,
  stream: is.boolean,
  ...OBSERVE_RULES,
};
