import type { ChatMessage } from "@thenajs/chat/client";
import { isFileUIPart, isToolUIPart } from "ai";
import { Fragment, useState } from "react";
import { Attachment } from "./files.js";
import { Icon } from "./icon.js";
import { Markdown } from "./markdown.js";
import { TextBox } from "./text-box.js";
import { EarlierCall, ToolCard } from "./tool-card.js";
import { type Thread, textOf } from "./use-thread.js";

interface Props {
  message: ChatMessage;
  thread: Thread;
  /** Called when the customer has used one of the message's buttons. */
  onAct(): void;
}

function putCaretAtEnd(box: HTMLTextAreaElement | null) {
  box?.setSelectionRange(box.value.length, box.value.length);
}

export function UserMessage({ message, thread, onAct }: Props) {
  const [edited, setEdited] = useState<string>();
  const isChanged = Boolean(edited?.trim()) && edited?.trim() !== textOf(message);
  const canSave = isChanged && thread.canSend && !thread.isRunning;

  function close() {
    setEdited(undefined);
    onAct();
  }

  async function save() {
    if (edited && canSave && (await thread.edit(message, edited.trim()))) close();
  }

  if (edited !== undefined) {
    return (
      <div className="card editor">
        <TextBox
          ref={putCaretAtEnd}
          aria-label="Edited message"
          autoFocus
          value={edited}
          onText={setEdited}
          onEnter={save}
          onEscape={close}
        />
        <div className="actions">
          <small>This replaces all that follows. It undoes nothing that was done.</small>
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="button" className="primary" disabled={!canSave} onClick={save}>
            Save
          </button>
        </div>
      </div>
    );
  }
  return (
    <div className="user">
      <div className="said">
        {message.parts.filter(isFileUIPart).map((file, index) => (
          <Attachment key={index} file={file} />
        ))}
        {textOf(message) && <p className="bubble">{textOf(message)}</p>}
      </div>
      <button
        type="button"
        className="quiet"
        aria-label="Edit"
        title="Edit"
        disabled={thread.isRunning}
        onClick={() => setEdited(textOf(message))}
      >
        <Icon name="edit" />
      </button>
    </div>
  );
}

export function AssistantMessage({ message, thread, onAct }: Props) {
  const { status, error } = message.metadata ?? {};
  const canRegenerate = message === thread.messages.at(-1) && !thread.isRunning && !thread.isOpen;

  function answer(questionId: string, approved: boolean) {
    void thread.answer(questionId, approved);
    onAct();
  }

  function regenerate() {
    void thread.regenerate();
    onAct();
  }

  function show(part: ChatMessage["parts"][number]) {
    if (part.type === "text") return <Markdown text={part.text} />;
    if (part.type === "data-handoff")
      return (
        <p className="handoff">
          {part.data.to} has taken over from {part.data.from}
        </p>
      );
    if (part.type === "data-message") return <p className="bubble">{part.data.text}</p>;
    if (part.type === "data-effects")
      return part.data.calls.map((call, index) => <EarlierCall key={index} {...call} />);
    if (!isToolUIPart(part)) return null;
    const question = thread.questions.find(({ toolCallId }) => toolCallId === part.toolCallId);
    return <ToolCard part={part} question={question} onAnswer={answer} />;
  }

  return (
    <article className="assistant" data-status={status}>
      {message.parts.map((part, index) => (
        <Fragment key={index}>{show(part)}</Fragment>
      ))}
      {status === "waiting" && <small>We will answer this once your earlier request is settled.</small>}
      {status === "stopped" && <small>Stopped</small>}
      {error && <p className="error">{error}</p>}
      {canRegenerate && (
        <button type="button" className="quiet" onClick={regenerate}>
          <Icon name="again" /> {error ? "Try again" : "Regenerate"}
        </button>
      )}
    </article>
  );
}
