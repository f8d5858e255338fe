// What really happened in one conversation, and the checks of what the model and the page are told against it.
import type { ChatMessage } from "@thenajs/chat/client";
import type { Message } from "@thenajs/core";

/** Tools put this in their results if the agent's `afterTool` hook removes it. */
export const REMOVED = "card-number";
/** The input check refuses a message that has this word. */
export const REFUSED = "forbidden";

/** One request that may begin a turn. Its number is the `data` of that turn. */
export interface Post {
  number: number;
  id: string;
  text: string;
  hasPhoto?: boolean;
  /** It came through `send`, so an earlier turn may have read it. */
  isSent?: boolean;
  /** Its turn may also hold earlier messages whose requests had failed. */
  isFromTab?: boolean;
  /** It is an AG-UI reconnect or answer, and must begin no turn. */
  isReconnect?: boolean;
  /** The run of its turn was erased, so its calls are known only as far as the thread has them. */
  hasLostJournal?: boolean;
  isAccepted?: boolean;
  /** Stop, an edit or a deletion came after it was accepted, and has been answered. */
  isStopped?: boolean;
  /** Something came after it that may stop its turn. */
  mayStop?: boolean;
  mayFail?: boolean;
  mayBeCut?: boolean;
  wasRead?: boolean;
  /** The thread of this post has been deleted, or may have been. */
  deleted?: "yes" | "maybe";
}

export interface Call {
  id: string;
  name: string;
  post: Post;
  /** "Helper" for the sub-agent, and otherwise the first agent of the team. */
  agent: string;
  isMade?: boolean;
  isApproved?: boolean;
  /** Who was first told that it was not made. */
  toldNotMade?: string;
}

export interface Page {
  status: string;
  messages: ChatMessage[];
}

type Claim = "made" | "not made" | "unknown";

const EFFECTS = ["charge", "book", "cancel", "refund"];
const CALL_ID = /\bc\d+\b/;

function claimIn(text: string): Claim | undefined {
  if (/unknown(?! tool)/i.test(text)) return "unknown";
  if (
    /not (made|run|allowed|approved)|not_run|denied|expired|before this call was made|invalid|unknown tool/i.test(text)
  )
    return "not made";
  return /made|done|failed/.test(text) ? "made" : undefined;
}

/** What a history says of each call, as a model would read it. */
export function claimsIn(messages: Message[]): [id: string, claim: Claim | undefined][] {
  return messages.flatMap(({ role, content, toolCallId, toolName = "" }) => {
    if (role === "tool" && EFFECTS.includes(toolName)) return [[toolCallId as string, claimIn(content)]];
    // A sub-agent's report has a sentence for each call, and may be quoted in a note.
    return content.split(/\n|;/).flatMap((line) => {
      const id = line.match(CALL_ID)?.[0];
      return id ? [[id, claimIn(line)]] : [];
    });
  });
}

export class Ledger {
  readonly posts: Post[] = [];
  readonly calls = new Map<string, Call>();
  readonly faults: string[] = [];
  readonly story: string[] = [];
  readonly #began = Date.now();

  tell(event: string): void {
    this.story.push(`${Date.now() - this.#began} ms: ${event}`);
  }

  fault(kind: string, detail: unknown = ""): void {
    this.faults.push(kind);
    this.tell(`FAULT: ${kind} ${JSON.stringify(detail)}`);
  }

  post(id: string, text: string): Post {
    const post = { number: this.posts.length, id, text };
    this.posts.push(post);
    return post;
  }

  call(name: string, post: Post, agent: string): string {
    const id = `${EFFECTS.includes(name) ? "c" : "x"}${this.calls.size}`;
    this.calls.set(id, { id, name, post, agent });
    return id;
  }

  get made(): Call[] {
    return [...this.calls.values()].filter(({ isMade, post }) => isMade && !post.deleted);
  }

  /** A process that has stalled may have stored a call's start long before the tool runs. */
  start(id: string, hasStalled: boolean): void {
    const { name, post, isApproved } = this.calls.get(id) as Call;
    if (post.isStopped && !hasStalled) this.fault("a call started after Stop", id);
    if ((name === "cancel" || name === "refund") && !isApproved) this.fault("a call started with no approval", id);
  }

  make(id: string): void {
    const call = this.calls.get(id) as Call;
    this.tell(`${call.name} ${id} takes effect`);
    if (call.isMade) this.fault("an effect was repeated", id);
    if (call.toldNotMade) this.fault(`${call.toldNotMade} was told "not made" of a call that was made later`, id);
    call.isMade = true;
  }

  checkText(reader: string, text: string): void {
    if (text.includes(REMOVED)) this.fault(`${reader} got text that a hook removed`, text);
  }

  checkResult(reader: string, id: string, result: string): void {
    this.#checkClaim(reader, id, claimIn(result), result);
  }

  read(messages: Message[]): void {
    for (const post of this.posts)
      post.wasRead ||= messages.some(({ content }) => content.split("\n\n").includes(post.text));
  }

  checkRequest(messages: Message[], post: Post, reader: string): void {
    const text = JSON.stringify(messages);
    this.checkText("the model", text);
    if (text.includes(REFUSED)) this.fault("the model got a refused message", messages);
    if (post.isStopped) this.fault("the model was called after Stop", post.number);
    if (post.isReconnect) this.fault("a reconnect began a turn", post.number);
    const claims = claimsIn(messages);
    for (const [id, claim] of claims) this.#checkClaim("the model", id, claim, messages);
    if (reader === "Helper" || post.deleted) return;

    for (const other of this.posts) {
      const count = messages.filter(({ content }) => content === other.text).length;
      const message = messages.find(({ content }) => content === other.text);
      if (
        other.hasPhoto &&
        !other.mayBeCut &&
        !other.deleted &&
        message &&
        message.attachments?.[0]?.data !== btoa(other.text)
      )
        this.fault("the model got a message without its photo", messages);
      if (count > 1) this.fault("the model got a message twice", messages);
      if (count && other.deleted === "yes") this.fault("the model got a deleted message", messages);
    }
    const asked = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
    const answered = messages.flatMap(({ toolCallId }) => toolCallId ?? []);
    if (String(asked) !== String(answered)) this.fault("the model got calls and results that do not pair", messages);
    for (const { id, agent, post: maker } of this.made) {
      // Inside a turn, an agent knows only what its sub-agent reports.
      if (agent === "Helper" && maker === post) continue;
      // With no journal, all that can be said is that any call may have been made.
      if (maker.hasLostJournal && text.includes("may have been made")) continue;
      const isTold = claims.some(([other, claim]) => other === id && claim);
      if (!isTold) this.fault("the model was not told of an effect", [id, messages]);
    }
  }

  /** `made` has the calls that were made before the page was asked for. */
  checkPage(page: Page, made: Call[], hidden: string): void {
    this.checkText("the page", JSON.stringify(page));
    const told = new Set<string>();
    const check = (input: unknown, claim: Claim | undefined) => {
      const { id } = input as { id: string };
      if (claim) told.add(id);
      this.#checkClaim("the page", id, claim, page);
    };
    for (const part of page.messages.flatMap(({ parts }) => parts)) {
      if (part.type === "data-effects") for (const call of part.data.calls) check(call.input, claimIn(call.outcome));
      if (!("toolCallId" in part) || !EFFECTS.includes(part.type.slice("tool-".length))) continue;
      if (part.state === "output-available") check(part.input, part.preliminary ? "unknown" : "made");
      // A pause may come before `afterTool`, so that the call still shows as under way.
      if (part.state === "input-available" && page.status === "paused") check(part.input, "unknown");
      if (part.state === "output-denied") check(part.input, "not made");
      if (part.state === "output-error") check(part.input, claimIn(part.errorText));
    }
    const ids = idsOn(page);
    if (new Set(ids).size < ids.length) this.fault("the page shows a message twice", page);
    if (page.status === "running" || page.status === "stuck") return;
    for (const { id, name, agent, post } of made) {
      if (agent !== "Helper" && name !== hidden && !post.deleted && !post.hasLostJournal && !told.has(id))
        this.fault("the page does not show an effect", [id, page]);
    }
  }

  /** For the page of a thread that has come to rest. */
  checkEnd(page: Page): void {
    const ids = idsOn(page);
    for (const { id, isAccepted, mayBeCut, deleted } of this.posts) {
      if (isAccepted && !mayBeCut && !deleted && !ids.includes(id))
        this.fault("an accepted message is lost", [id, page]);
    }
    for (const [index, { metadata, parts }] of page.messages.entries()) {
      if (!metadata) continue;
      const asked = page.messages[index - 1];
      // A message also holds those before it whose requests had failed.
      const texts = asked?.parts.flatMap((part) => (part.type === "text" ? part.text : [])) ?? [];
      const posts = this.posts.filter(({ id, text }) => id === asked?.id || texts.includes(text));
      const isFine = {
        done: posts.some(({ wasRead }) => wasRead) && parts.some((part) => part.type === "text" && part.text),
        stopped: posts.some(({ mayStop }) => mayStop),
        failed: posts.some(({ mayFail, text }) => mayFail || text.includes(REFUSED)),
      }[metadata.status as string];
      if (!isFine) this.fault(`a turn is ${metadata.status} for no reason`, [posts[0]?.id, page]);
    }
  }

  #checkClaim(reader: string, id: string, claim: Claim | undefined, source: unknown): void {
    const call = this.calls.get(id);
    if (!call || !EFFECTS.includes(call.name)) return;
    if (claim === "not made") call.toldNotMade ??= reader;
    if (claim === (call.isMade ? "not made" : "made"))
      this.fault(`${reader} was wrongly told "${claim}"`, [id, source]);
  }
}

/** The ids of the user's messages, also of those that were sent into a turn. */
export const idsOn = ({ messages }: Page) =>
  messages.flatMap(({ id, role, parts }) =>
    role === "user" ? id : parts.flatMap((part) => (part.type === "data-message" ? part.data.id : [])),
  );
