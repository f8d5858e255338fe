import { useRef } from "react";
import { Icon } from "./icon.js";
import { AssistantMessage, UserMessage } from "./messages.js";
import { TextBox } from "./text-box.js";
import { type Thread, useThread } from "./use-thread.js";

const SUGGESTIONS = ["Show my orders", "Where is order 1042?", "Cancel order 1043", "Refund order 1041"];

/** On a phone, focusing a text box would cover the conversation with the keyboard. */
const hasKeyboard = !matchMedia("(pointer: coarse)").matches;

export function Conversation({ threadId }: { threadId: string }) {
  const thread = useThread(threadId);
  const { messages, unread, connection, draft, isRunning } = thread;
  const box = useRef<HTMLTextAreaElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const canSend = connection === "open" && draft.trim() !== "";

  /** Most buttons disappear once they are pressed, so the focus needs somewhere to go. */
  function refocus() {
    if (hasKeyboard) box.current?.focus();
    scroller.current?.scrollTo(0, 0);
  }

  function say(text: string) {
    void thread.say(text);
    refocus();
  }

  function submit() {
    if (!canSend) return;
    thread.setDraft("");
    say(draft.trim());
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
        <p role="status" className={thread.problem || connection === "lost" ? "error" : undefined}>
          {statusOf(thread)}
        </p>
        <div className="composer">
          <TextBox
            ref={box}
            aria-label="Message"
            placeholder={isRunning ? "Add to your request…" : "Ask about an order…"}
            autoFocus={hasKeyboard}
            value={draft}
            onText={thread.setDraft}
            onEnter={submit}
          />
          {(isRunning || thread.isOpen) && (
            <button type="button" aria-label="Stop" title="Stop" onClick={() => thread.stop().then(refocus)}>
              <Icon name="stop" />
            </button>
          )}
          <button type="button" className="primary" aria-label="Send" disabled={!canSend} onClick={submit}>
            <Icon name="send" />
          </button>
        </div>
      </footer>
    </>
  );
}

function statusOf({ connection, problem, isRunning, questions }: Thread): string {
  if (connection === "lost") return "The connection was lost. Reconnecting…";
  if (problem) return problem;
  if (isRunning) return "Replying…";
  if (questions.some(({ canAnswer }) => canAnswer)) return "A new message withdraws the open request.";
  return questions.length ? "Your request waits for our staff. We answer new messages after that." : "";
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
