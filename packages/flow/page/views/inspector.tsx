import { useState } from "react";
import { amount, isCall, layersOf, metaOf, RESPONSE_KEYS } from "../model/data.js";
import { count, dollars, duration, line, plural, tail } from "../model/format.js";
import { onionOf } from "../model/onion.js";
import { messagesOf, requestOf } from "../model/request.js";
import { durationOf, lineage } from "../model/runs.js";
import { statusOf, statusWord } from "../model/status.js";
import type { RunNode } from "../model/tree.js";
import { linkTo } from "./address.js";
import { Conversation, MessageView } from "./conversation.js";
import { Details, Section } from "./details.js";
import { Arguments, Fields } from "./fields.js";
import { Icon } from "./icon.js";
import { NodeName } from "./node-parts.js";
import { OnionView } from "./onion.js";
import { ValueText } from "./value-text.js";

/** A reply grows at its end, so that is the part to show while it streams. */
const STREAM_CHARS = 400;

export function Inspector({ node }: { node: RunNode }) {
  const { kind, data, end, progress } = node;
  const meta = metaOf(node);
  const lastOutput = isCall(node) ? undefined : lastOutputIn(node);
  const failed = statusOf(node) === "error";
  const ancestors = lineage(node).slice(1).reverse();
  const header = (
    <>
      <div>
        <h2>
          <NodeName node={node} />
        </h2>
        <p>
          {kind}
          {ancestors.map((ancestor, index) => (
            <span key={ancestor.id}>
              {index === 0 ? " in " : " / "}
              <a href={linkTo({ node: ancestor.id })}>{line(ancestor.name, 30)}</a>
            </span>
          ))}
        </p>
      </div>
      <CopyLink node={node} />
    </>
  );
  return (
    <Details kind={kind} header={header}>
      <Figures node={node} />
      {end?.error !== undefined && data.output === undefined && (
        <Section title={failed ? line(end.errorName ?? "Error") : "Reason"} className={failed ? "failure" : undefined}>
          <ValueText value={end.error} />
        </Section>
      )}
      {progress && (isCall(node) || progress.waitingIn) && (
        <Section title="Waiting for">
          <p>
            {progress.waitingIn
              ? `The plugin ${line(progress.waitingIn)}`
              : `The ${kind === "chat" ? "model" : "tool"}`}
          </p>
        </Section>
      )}
      {progress?.text && (
        <Section title="Reply so far">
          {progress.text.length > STREAM_CHARS && (
            <p className="hint">The end of {count(progress.text.length)} characters</p>
          )}
          <ValueText value={tail(progress.text, STREAM_CHARS)} />
        </Section>
      )}
      {layersOf(node).length > 0 && (
        <Section title="Onion">
          <OnionView node={node} />
        </Section>
      )}
      {meta.length > 0 && (
        <Section title="Meta">
          <Fields fields={meta} />
        </Section>
      )}
      {kind === "chat" && end && <ChatSections node={node} />}
      {kind === "tool" && <ToolSections node={node} />}
      {!node.parent && node.run.task !== undefined && (
        <Section title="Prompt">
          <ValueText value={node.run.task} />
        </Section>
      )}
      {lastOutput && (
        <Section title={lastOutput.title}>
          <ValueText value={lastOutput.value} />
        </Section>
      )}
      {!node.parent && <p className="hint">Pick a call to see what each plugin did to it.</p>}
    </Details>
  );
}

/** What this node gave, or else the last thing that a model said or a step returned in it. */
function lastOutputIn(node: RunNode): { title: string; value: unknown } | undefined {
  const { response, output } = node.data;
  if (isCall(node)) return node.kind === "chat" && response ? { title: "Last reply", value: response } : undefined;
  if (output !== undefined) return { title: "Output", value: output };
  for (const child of node.children.toReversed()) {
    const last = lastOutputIn(child);
    if (last) return last;
  }
}

function Figures({ node }: { node: RunNode }) {
  const { kind, data, total } = node;
  const figures: Record<string, string | false> = {
    Status: statusWord(node),
    Time: duration(durationOf(node)),
    ...(kind === "chat" && data.promptTokens !== undefined
      ? {
          "Tokens in": count(amount(data.promptTokens)),
          "Tokens out": count(amount(data.completionTokens)),
          "Cached in": amount(data.cachedTokens) > 0 && count(amount(data.cachedTokens)),
        }
      : { Tokens: (total.tokens > 0 || !node.parent) && count(total.tokens) }),
    Cost: total.costUsd > 0 && dollars(total.costUsd),
    Nodes: total.nodes > 1 && count(total.nodes),
  };
  return (
    <dl className="figures" data-status={statusOf(node)}>
      {Object.entries(figures).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function ChatSections({ node }: { node: RunNode }) {
  const { response, reasoning, toolCalls, provider, model, finishReason } = node.data;
  const request = requestOf(node);
  const messages = request ? messagesOf(request) : [];
  const { settledBy } = onionOf(node);
  const { tools, toolSpecs, toolChoice, sampling } = request ?? {};
  const call = Object.entries({ provider, model, finishReason, tools, toolChoice, sampling });
  for (const key of RESPONSE_KEYS) call.push([key, node.data[key]]);
  return (
    <>
      {response !== undefined && (
        <Section title="Reply">
          <MessageView message={{ role: "assistant", content: response, reasoning, toolCalls }} />
        </Section>
      )}
      {!request ? (
        <Section title="Sent">
          <p className="hint">
            {settledBy
              ? `Nothing: the call ended in ${line(settledBy.plugin)}.`
              : "No provider was called, or the report was written without content."}
          </p>
        </Section>
      ) : (
        <Section title={`${request.wasSent ? "Sent" : "Answered by a plugin"}: ${plural(messages.length, "message")}`}>
          <Conversation messages={messages} />
        </Section>
      )}
      <Section title="Call">
        <Fields fields={call.filter(([, value]) => value !== undefined)} />
        {Boolean(toolSpecs?.length) && (
          <details>
            <summary>Tool definitions</summary>
            <ValueText value={toolSpecs} />
          </details>
        )}
      </Section>
    </>
  );
}

function ToolSections({ node }: { node: RunNode }) {
  const { input, output, isError, attachments } = node.data;
  const result = output !== undefined && (
    <Section title="Result" className={isError ? "failure" : undefined}>
      <ValueText value={output} />
    </Section>
  );
  return (
    <>
      {isError === true && result}
      {input !== undefined && (
        <Section title="Arguments" className="arguments">
          <Arguments value={input} />
        </Section>
      )}
      {isError !== true && result}
      {attachments !== undefined && (
        <Section title="Attachments">
          <ValueText value={attachments} />
        </Section>
      )}
    </>
  );
}

function CopyLink({ node }: { node: RunNode }) {
  const [copied, setCopied] = useState(false);
  // `navigator.clipboard` is undefined over plain HTTP from another machine. The address bar still shows the link.
  const copy = ({ href }: HTMLAnchorElement) => navigator.clipboard?.writeText(href).then(() => setCopied(true));
  return (
    <a
      className="icon-button"
      href={linkTo({ node: node.id })}
      title="Copy a link to this node"
      onClick={(event) => copy(event.currentTarget)}
    >
      <Icon name={copied ? "ok" : "link"} label={copied ? "Copied" : "Copy a link to this node"} />
    </a>
  );
}
