// The outermost layer of each onion. It completes the call's task, so that events and reports omit no call, whatever
// the plugins inside do.
import type { ToolOutput } from "../../messages/message.js";
import type { ChatTurn, Provider, ToolSpec } from "../../messages/provider.js";
import type { Outcome } from "../../observe/event.js";
import { holderOf } from "../../observe/layer-timer.js";
import { outlineAttachment } from "../../observe/message-numbers.js";
import { snapshot } from "../../observe/snapshot.js";
import type { Span } from "../../observe/span.js";
import { type CallToModel, shownOf } from "../call.js";
import type { ChatLayer } from "../chat.js";
import type { ChatAttempt } from "../chat-attempt.js";
import { replyForHistory } from "../reply.js";
import type { ToolLayer } from "../tool.js";
import type { ToolAttempt } from "../tool-attempt.js";

export const recordChat: ChatLayer = (inner) => (attempt) => {
  if (attempt.task.span) describeChat(attempt.task.span, attempt);
  return attempt.task.completeCall(attempt, inner, finishChat);
};

export const recordTool: ToolLayer = (inner) => (attempt) => {
  if (attempt.task.span) describeTool(attempt.task.span, attempt);
  return attempt.task.completeCall(attempt, inner, finishTool);
};

function finishChat(turn: ChatTurn, { call }: ChatAttempt): ChatTurn {
  const { assistant, usage, finishReason, asWritten } = turn;
  call.removedTools ??= turn.removedTools;
  call.mayRepair = !asWritten && finishReason !== "length" && finishReason !== "content_filter";
  call.turn = { assistant: replyForHistory(assistant, call.task, call.agent.plan.name), usage, finishReason };
  call.live?.finish(call.turn);
  return call.turn;
}

function finishTool(output: ToolOutput, attempt: ToolAttempt): ToolOutput {
  const { call } = attempt;
  call.finish(output);
  if (output.isError) call.task.span?.markFailed(outcomeOfError(attempt, output), output.content, output.error);
  return output;
}

function describeChat(span: Span, { call, inv: { provider } }: ChatAttempt): void {
  span.setEndData(() => chatEventData(call, provider));
  span.setProgress(() => ({ waitingIn: holderOf(call.layerTimers), text: call.live?.text, meta: span.metaSoFar }));
}

function describeTool(span: Span, attempt: ToolAttempt): void {
  span.setEndData(() => toolEventData(attempt));
  span.setProgress(() => ({
    waitingIn: holderOf(attempt.call.layerTimers),
    input: inputOf(attempt),
    meta: span.metaSoFar,
  }));
}

/** An error result is a refusal if a plugin or a hook gave it for a valid call, in place of running the tool. */
function outcomeOfError({ call, inv }: ToolAttempt, output: ToolOutput): Outcome {
  if (call.skipped) return "not_reached";
  const { denied } = call.outputBeforeHook ?? output;
  return denied || (inv && !call.started && !call.replayed) ? "refused" : "failed";
}

const inputOf = ({ inv, call }: ToolAttempt) => call.input ?? snapshot(inv ? inv.args : call.toolCall.arguments);

/** The definitions of a request's tools, and its `toolChoice`. Like layers, they are recorded only if someone asks. */
function toolTerms({ task: { span }, lastAttempt }: CallToModel, tools: ToolSpec[] | undefined) {
  if (!tools || !span?.observation.wantsLayers) return undefined;
  const { toolSpecs, newToolSpecs } = span.observation.tools.describe(shownOf(tools.filter(Boolean)));
  const toolChoice = snapshot(lastAttempt?.inv.toolChoice);
  return { toolSpecs, ...(newToolSpecs && { newToolSpecs }), ...(toolChoice !== undefined && { toolChoice }) };
}

/** The request that a plugin answered in the provider's place. A replayed run could not be compared without it. */
function unsentRequest(call: CallToModel) {
  const { task, lastAttempt } = call;
  const { span } = task;
  if (!lastAttempt || !span?.observation.wantsLayers) return undefined;
  const { messages, tools, sampling } = lastAttempt.inv;
  // A layer that answers is never checked for what it left in `inv`.
  if (!Array.isArray(messages) || !Array.isArray(tools)) return undefined;
  const { prompt, newMessages, from } = span.observation.unsentMessages.describe(messages.filter(Boolean));
  const names = tools.filter((spec) => !spec?.deferred).map((spec) => spec?.name);
  return {
    prompt,
    newMessages,
    newMessagesFrom: from,
    tools: names,
    sampling: snapshot(sampling),
    ...toolTerms(call, tools),
  };
}

function chatEventData(call: CallToModel, first: Provider) {
  const { task, sent, spent, response, turn, layerTimers } = call;
  const { name, model } = sent?.provider ?? first;
  const numbered = sent && task.span?.observation.messages.describe(sent.messages);
  const terms = sent && toolTerms(call, call.toolsSent);
  return {
    provider: name,
    model,
    response: turn?.assistant.content,
    reasoning: turn?.assistant.reasoning,
    toolCalls: turn && (turn.assistant.toolCalls ?? []),
    finishReason: turn?.finishReason,
    promptTokens: spent?.promptTokens,
    completionTokens: spent?.completionTokens,
    cachedTokens: spent?.cachedTokens,
    cacheWriteTokens: spent?.cacheWriteTokens,
    costUsd: spent?.costUsd,
    responseId: response?.responseId,
    responseModel: response?.responseModel,
    firstChunkMs: response?.firstChunkMs,
    prompt: numbered?.prompt,
    newMessages: numbered?.newMessages,
    newMessagesFrom: numbered?.from,
    tools: sent?.tools,
    toolSpecs: terms?.toolSpecs,
    newToolSpecs: terms?.newToolSpecs,
    toolChoice: terms?.toolChoice,
    sampling: sent?.sampling,
    unsent: turn && !sent ? unsentRequest(call) : undefined,
    layers: task.span?.layersOf(layerTimers),
  };
}

function toolEventData(attempt: ToolAttempt) {
  const { task, toolCall, output, layerTimers } = attempt.call;
  return {
    toolCallId: toolCall.id,
    input: inputOf(attempt),
    output: output?.content,
    isError: output ? output.isError === true : true,
    attachments: output?.attachments?.map(outlineAttachment),
    layers: task.span?.layersOf(layerTimers),
  };
}
