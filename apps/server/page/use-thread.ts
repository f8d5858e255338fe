import { Chat, useChat } from "@ai-sdk/react";
import { answered, type ChatMessage, follow, send, stop, transport } from "@thenajs/chat/client";
import { generateId, isFileUIPart } from "ai";
import { useEffect, useState } from "react";
import { partOf } from "./files.js";

export const textOf = ({ parts }: ChatMessage) => parts.map((part) => (part.type === "text" ? part.text : "")).join("");

const questionsIn = (messages: ChatMessage[]) => messages.flatMap(({ metadata }) => metadata?.questions ?? []);

export const waitsForStaff = (messages: ChatMessage[]) => questionsIn(messages).some(({ canAnswer }) => !canAnswer);

export const WITHDRAWS = "This withdraws the refund that waits for our staff.";

const mayWithdraw = (messages: ChatMessage[], ask: string) =>
  !waitsForStaff(messages) || confirm(`${ask} ${WITHDRAWS}`);

const holds = (message: ChatMessage, id: string) =>
  message.id === id || message.parts.some((part) => part.type === "data-message" && part.data.id === id);

const ENDED = ["done", "stopped", "failed"];

class SessionEnded extends Error {}
class TooLong extends Error {}

/** The server words a refusal for developers, so the page goes by its status. */
const request: typeof fetch = async (url, init) => {
  const response = await fetch(url, init);
  if (response.status === 401) throw new SessionEnded();
  if (response.status === 413) throw new TooLong();
  return response;
};

/** `sendMessage` resolves when the reply has ended, even after an error. `post` tells whether the server took the message. */
function createChat(id: string) {
  let onPost: ((response: Promise<Response>) => void) | undefined;
  const watched: typeof fetch = (url, init) => {
    const response = request(url, init);
    if (init?.method === "POST") onPost?.(response);
    return response;
  };
  const chat = new Chat<ChatMessage>({ id, transport: transport({ fetch: watched }), sendAutomaticallyWhen: answered });

  async function post(message: Parameters<typeof chat.sendMessage>[0]) {
    const before = chat.messages;
    try {
      const { ok } = await new Promise<Response>((resolve, reject) => {
        onPost = resolve;
        chat.sendMessage(message).catch(reject);
      });
      if (!ok) throw new Error("The server refused the message.");
    } catch (error) {
      chat.messages = before;
      throw error;
    }
  }
  return { chat, post };
}

/** One thread's messages, and all that the customer can do to it. */
export function useThread(id: string) {
  const [{ chat, post }] = useState(() => createChat(id));
  const { messages, status, regenerate, addToolApprovalResponse } = useChat({ chat });
  const [connection, setConnection] = useState<"opening" | "open" | "lost" | "ended">("opening");
  const [problem, setProblem] = useState("");
  const [isSending, setIsSending] = useState(false);
  /** Messages that were sent in mid-turn, and that the agent has not read yet. */
  const [unread, setUnread] = useState<{ id: string; text: string }[]>([]);
  const stillUnread = unread.filter((sent) => !messages.some((message) => holds(message, sent.id)));
  if (stillUnread.length < unread.length) setUnread(stillUnread);

  useEffect(() => {
    const unfollow = follow(chat, {
      fetch: request,
      onLoad: (error) => setConnection(error instanceof SessionEnded ? "ended" : error ? "lost" : "open"),
    });
    return () => {
      unfollow();
      // This only drops the stream. The turn goes on.
      void chat.stop();
    };
  }, [chat]);

  const turn = messages.at(-1)?.metadata;
  const isRunning = status === "submitted" || status === "streaming" || turn?.status === "running";

  /** Resolves to whether the server has taken the message. If it has not, `problem` says why. */
  async function deliver(sending: () => Promise<void>): Promise<boolean> {
    setProblem("");
    setIsSending(true);
    try {
      await sending();
      return true;
    } catch (error) {
      setProblem(
        `Your message was not sent. ${error instanceof TooLong ? "It is too long, so shorten it." : "Try again."}`,
      );
      return false;
    } finally {
      setIsSending(false);
    }
  }

  const say = (text: string, files: File[] = []) =>
    deliver(async () => {
      const message = { id: generateId(), text };
      if (isRunning && (await send(id, message, { fetch: request }))) setUnread((others) => [...others, message]);
      else await post({ text, files: await Promise.all(files.map(partOf)) });
    });

  const edit = async (message: ChatMessage, text: string) =>
    mayWithdraw(messages.slice(messages.indexOf(message)), "Save the change?") &&
    deliver(() => post({ messageId: message.id, text, files: message.parts.filter(isFileUIPart) }));

  return {
    id,
    messages,
    unread,
    connection,
    problem,
    setProblem,
    isRunning,
    canSend: connection === "open" && !isSending,
    /** A turn has not ended. It may be an earlier one, which a later message waits for. */
    isOpen: messages.some(({ metadata }) => metadata && !ENDED.includes(metadata.status)),
    /** A turn that runs again keeps its old questions until the server's first word. */
    questions: questionsIn(isRunning ? messages.slice(0, -1) : messages),
    say,
    edit,
    regenerate: () => regenerate(),
    answer: (questionId: string, approved: boolean) => addToolApprovalResponse({ id: questionId, approved }),
    async stop() {
      if (mayWithdraw(messages, "Stop?"))
        await stop(id).catch(() => setProblem("That could not be stopped. Try again."));
    },
  };
}

export type Thread = ReturnType<typeof useThread>;
