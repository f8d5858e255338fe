import { Chat, useChat } from "@ai-sdk/react";
import { answered, type ChatMessage, follow, send, stop, transport } from "@thenajs/chat/client";
import { generateId } from "ai";
import { useEffect, useState } from "react";

export const textOf = ({ parts }: ChatMessage) => parts.map((part) => (part.type === "text" ? part.text : "")).join("");

const holds = (message: ChatMessage, id: string) =>
  message.id === id || message.parts.some((part) => part.type === "data-message" && part.data.id === id);

const ENDED = ["done", "stopped", "failed"];

/** One thread's messages, and all that the customer can do to it. */
export function useThread(id: string) {
  const [chat] = useState(() => new Chat<ChatMessage>({ id, transport: transport(), sendAutomaticallyWhen: answered }));
  const { messages, status, sendMessage, regenerate, addToolApprovalResponse } = useChat({ chat });
  const [connection, setConnection] = useState<"opening" | "open" | "lost">("opening");
  const [draft, setDraft] = useState("");
  const [problem, setProblem] = useState("");
  /** Messages that were sent in mid-turn, and that the agent has not read yet. */
  const [unread, setUnread] = useState<{ id: string; text: string }[]>([]);
  const stillUnread = unread.filter((sent) => !messages.some((message) => holds(message, sent.id)));
  if (stillUnread.length < unread.length) setUnread(stillUnread);

  const [giveBack] = useState(() => (text: string, error?: Error) => {
    setDraft((typed) => [text, typed].filter(Boolean).join("\n"));
    // A TypeError is the browser's own, for a server that it could not reach.
    setProblem(`Your message was not sent. ${!error || error instanceof TypeError ? "Try again." : error.message}`);
  });

  useEffect(() => {
    const unfollow = follow(chat, {
      onLoad: (error) => setConnection(error ? "lost" : "open"),
      onUnsent: (message, error) => giveBack(textOf(message), error),
    });
    return () => {
      unfollow();
      // This only drops the stream. The turn goes on.
      void chat.stop();
    };
  }, [chat, giveBack]);

  const turn = messages.at(-1)?.metadata;
  const isRunning = status === "submitted" || status === "streaming" || turn?.status === "running";

  async function say(text: string) {
    setProblem("");
    const message = { id: generateId(), text };
    try {
      if (isRunning && (await send(id, message))) setUnread((others) => [...others, message]);
      else await sendMessage({ text });
    } catch (error) {
      giveBack(text, error as Error);
    }
  }

  return {
    messages,
    unread,
    connection,
    problem,
    draft,
    setDraft,
    isRunning,
    /** A turn has not ended. It may be an earlier one, which a later message waits for. */
    isOpen: messages.some(({ metadata }) => metadata && !ENDED.includes(metadata.status)),
    questions: isRunning ? [] : messages.flatMap(({ metadata }) => metadata?.questions ?? []),
    say,
    edit: (messageId: string, text: string) => sendMessage({ messageId, text }),
    regenerate: () => regenerate(),
    answer: (questionId: string, approved: boolean) => addToolApprovalResponse({ id: questionId, approved }),
    stop: () => stop(id).catch(() => setProblem("The reply could not be stopped. Try again.")),
  };
}

export type Thread = ReturnType<typeof useThread>;
