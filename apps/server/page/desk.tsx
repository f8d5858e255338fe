import { generateId } from "ai";
import { useEffect } from "react";
import useSWRImmutable from "swr/immutable";
import type { Session } from "../src/desk/routes.js";
import { Conversation } from "./conversation.js";
import { Drawer } from "./drawer.js";
import { referenceOf, Threads } from "./threads.js";
import { useHash } from "./use-hash.js";

const getSession = async (path: string): Promise<Session> => (await fetch(path)).json();

/** The customer's page. The open thread's id is in the address, so a reload or a second tab finds it. */
export function Desk() {
  const { data: session, error } = useSWRImmutable("/api/session", getSession);
  const threadId = useHash();
  useEffect(() => {
    if (!threadId) location.replace(`#${generateId()}`);
  }, [threadId]);

  if (!session || !threadId) return error && <p className="notice">The server cannot be reached. Trying again…</p>;
  return (
    <div className="desk">
      <Drawer label="Conversations">{(close) => <Threads openId={threadId} onPick={close} />}</Drawer>
      <main>
        <header className="bar">
          <h1>
            Support <small>{referenceOf(threadId)}</small>
          </h1>
          <span className="badge">{session.model ?? "Stand-in, no model"}</span>
        </header>
        <Conversation key={threadId} threadId={threadId} />
      </main>
    </div>
  );
}
