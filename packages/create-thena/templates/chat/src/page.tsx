import { Chat, type UseChatHelpers, useChat } from "@ai-sdk/react";
import { answered, type ChatMessage, follow, transport } from "@thenajs/chat/client";
import { getToolName, isToolUIPart } from "ai";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Page({ chat }: { chat: Chat<ChatMessage> }) {
  const { messages, status, error, sendMessage, addToolApprovalResponse } = useChat({ chat });
  const [loadError, setLoadError] = useState<Error>();
  const [unsent, setUnsent] = useState<string[]>([]);
  const failure = error ?? loadError;

  // This loads the thread, and whatever happens to it elsewhere, such as a decision by staff.
  useEffect(() => {
    const onUnsent = (message: ChatMessage) => setUnsent((texts) => [...texts, textOf(message)]);
    return follow(chat, { onLoad: setLoadError, onUnsent });
  }, [chat]);

  function send(form: FormData) {
    setUnsent([]);
    void sendMessage({ text: String(form.get("text")) });
  }

  return (
    <>
      <div role="log">
        {messages.map(({ id, role, parts, metadata }) => (
          <article key={id} className={role}>
            {parts.map((part, index) => (
              <Part key={index} part={part} metadata={metadata} answer={addToolApprovalResponse} />
            ))}
            {metadata?.questions?.some(({ canAnswer }) => !canAnswer) && <p>Staff will decide.</p>}
          </article>
        ))}
      </div>
      {failure && <p role="alert">{failure.message}</p>}
      {unsent.length > 0 && <p role="alert">Not sent: {unsent.join("\n")}</p>}
      <form action={send}>
        <input name="text" aria-label="Message" placeholder="Cancel order 7" autoComplete="off" required />
        <button type="submit" disabled={status === "submitted" || status === "streaming"}>
          Send
        </button>
      </form>
    </>
  );
}

const textOf = ({ parts }: ChatMessage) => parts.map((part) => (part.type === "text" ? part.text : "")).join("");

interface PartProps {
  part: ChatMessage["parts"][number];
  metadata: ChatMessage["metadata"];
  answer: UseChatHelpers<ChatMessage>["addToolApprovalResponse"];
}

function Part({ part, metadata, answer }: PartProps) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  const canAnswer = metadata?.questions?.some((asked) => asked.toolCallId === part.toolCallId && asked.canAnswer);
  return (
    <p>
      <code>
        {getToolName(part)} {JSON.stringify(part.input)}
      </code>
      {part.state === "approval-requested" && canAnswer && (
        <>
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: true })}>
            Approve
          </button>
          <button type="button" onClick={() => answer({ id: part.approval.id, approved: false })}>
            Deny
          </button>
        </>
      )}
    </p>
  );
}

// The thread's id is in the address, so a reload shows the same conversation.
const id = new URLSearchParams(location.search).get("thread") || crypto.randomUUID();
history.replaceState(null, "", `?${new URLSearchParams({ thread: id })}`);
const chat = new Chat<ChatMessage>({ id, transport: transport(), sendAutomaticallyWhen: answered });
createRoot(document.querySelector("main") as HTMLElement).render(<Page chat={chat} />);
