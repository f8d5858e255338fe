import { useRef } from "react";
import { Composer, hasKeyboard } from "./composer.js";
import { AssistantMessage, UserMessage } from "./messages.js";
import { useThread } from "./use-thread.js";

const SUGGESTIONS = ["Show my orders", "Where is order 1042?", "Cancel order 1043", "Refund order 1041"];

export function Conversation({ threadId }: { threadId: string }) {
  const thread = useThread(threadId);
  const { messages, unread, connection, isRunning } = thread;
  const box = useRef<HTMLTextAreaElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  /** Most buttons disappear once they are pressed, so the focus needs somewhere to go. */
  function refocus() {
    if (hasKeyboard) box.current?.focus();
    scroller.current?.scrollTo(0, 0);
  }

  function say(text: string) {
    void thread.say(text);
    refocus();
  }

  return (
    <>
      <div className="scroller" ref={scroller}>
        <div className="messages" role="log" aria-label="Messages" aria-busy={isRunning}>
          {connection === "open" && messages.length === 0 && <Welcome onPick={say} />}
          {messages.map((message) =>
            message.role === "user" ? (
              <UserMessage key={message.id} message={message} thread={thread} onAct={refocus} />
            ) : (
              <AssistantMessage key={message.id} message={message} thread={thread} onAct={refocus} />
            ),
          )}
          {unread.map(({ id, text }) => (
            <div key={id} className="user unread">
              <p className="bubble">{text}</p>
              <small>Sent, not read yet</small>
            </div>
          ))}
        </div>
      </div>
      <footer>
        <Composer thread={thread} box={box} onAct={refocus} />
      </footer>
    </>
  );
}

const Welcome = ({ onPick }: { onPick(text: string): void }) => (
  <section className="welcome">
    <h2>How can we help?</h2>
    <p>This is a sample shop, and you have three orders in it.</p>
    <div>
      {SUGGESTIONS.map((text) => (
        <button key={text} type="button" onClick={() => onPick(text)}>
          {text}
        </button>
      ))}
    </div>
  </section>
);
