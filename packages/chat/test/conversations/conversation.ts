// One drawn conversation: what the user, the staff and the operator do, and how it must end.
import { type ChatHandler, chatHandler } from "@thenajs/chat";
import { Thena, workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { type Listed, memory } from "@thenajs/store";
import { idsOn, Ledger, type Page, type Post, REFUSED } from "./ledger.js";
import { LOCK_MS, type Server, startServer, type World } from "./server.js";
import { Dice, sleep } from "./simulation.js";
import { type Reading, Tab } from "./tab.js";

const WEIGHTS = {
  say: 5,
  repeat: 1,
  send: 2,
  stop: 3,
  edit: 1,
  regenerate: 1,
  answer: 5,
  answerAsStaff: 3,
  load: 2,
  reconnect: 1,
  remove: 1,
  kill: 3,
  stall: 1,
  outage: 1,
  deploy: 2,
  loseJournal: 2,
  sayInTab: 4,
  answerInTab: 4,
  reconnectTab: 2,
};
type Action = keyof typeof WEIGHTS;

const AG_UI = "/ag-ui";

/** Longer than a question's deadline, a lease and the longest back-off together. */
const PATIENCE_MS = 90_000;

export async function converse(seed: number, actions = Object.keys(WEIGHTS) as Action[]): Promise<Ledger> {
  const conversation = new Conversation(new Dice(seed));
  await conversation.play(actions.flatMap((action) => Array<Action>(WEIGHTS[action]).fill(action)));
  await conversation.finish();
  return conversation.ledger;
}

class Conversation {
  readonly ledger = new Ledger();
  readonly #tab = new Tab(this.ledger);
  #isTabAsking = false;
  readonly #world: World;
  readonly #staff: ReturnType<typeof durable>;
  /** A handler that gets no request, and so has no worker. */
  readonly #reader: ChatHandler;
  readonly #servers: Server[] = [];
  #started = 0;
  #mayHaveLostRun = false;
  /** The actions that were not waited for. */
  readonly #underWay: Promise<unknown>[] = [];
  readonly #streams = new Set<{ server: Server }>();

  constructor(private readonly dice: Dice) {
    this.#world = {
      dice,
      ledger: this.ledger,
      store: memory(),
      release: {},
      hasHooks: dice.chance(0.5),
      isServerless: dice.chance(0.2),
      hiddenTool: dice.pick(["", "", "charge", "cancel"]),
      isCalm: false,
      network: dice.pick(["instant", "slow", "flaky"]),
    };
    this.#staff = durable({ store: this.#world.store });
    const idle = Thena.create(workflow({ name: "Idle", steps: [() => {}] }));
    this.#reader = chatHandler(idle, { journal: this.#staff, authorize: () => undefined });
    const { hasHooks, isServerless, hiddenTool, network } = this.#world;
    this.ledger.tell(JSON.stringify({ hasHooks, isServerless, hiddenTool, network }));
  }

  async play(actions: Action[]): Promise<void> {
    const { dice } = this;
    for (let count = 1 + dice.below(2); count--; ) this.#servers.push(await this.#startServer());
    await (dice.chance(0.5) ? this.say() : this.sayInTab());
    for (let count = 2 + dice.below(8); count--; ) {
      await sleep(dice.below(dice.pick([3, 30, 300, 1500])));
      const action = dice.pick(actions);
      if (action === "remove" || dice.chance(0.8)) await this[action]();
      else this.#underWay.push(this[action]());
    }
    await Promise.all(this.#underWay);
  }

  /** Lets the thread come to rest, and has one more turn, so that a model is told of all that went before. */
  async finish(): Promise<void> {
    const { ledger } = this;
    this.#calmDown();
    await this.#rest();
    for (let page = await this.load(), tries = 0; page?.status === "paused" && tries < 20; tries++) {
      await this.answer();
      await this.answerAsStaff();
      await this.#rest();
      page = await this.load();
    }
    const last = await this.say(false);
    await this.#rest();
    // The last message waits if a turn that was stuck has come back and asked the staff.
    while (await this.answerAsStaff()) await this.#rest();
    const page = await this.load();
    if (page?.status !== "done" || page.messages.at(-2)?.id !== last.id) ledger.fault("the thread sticks", page);
    else ledger.checkEnd(page);
    const isStreaming = () =>
      [...this.#streams].some(({ server }) => this.#servers.includes(server) && !server.health.isDead);
    if (!(await this.#until(async () => !isStreaming()))) ledger.fault("a stream never ends");
    await this.#tab.catchUp();
    if (page && this.#tab.hasReply && (await this.reconnectTab())) {
      if (!(await this.#until(async () => !isStreaming()))) ledger.fault("a stream never ends");
      const { reading } = this.#tab;
      await this.#tab.catchUp();
      // The tab may have seen more of a turn than was stored, if that turn was replaced or has lost its journal.
      const own = ledger.posts.filter(({ id }) => id === this.#tab.newest?.id);
      const isLost = (post: Post) => (post.isSent ? ledger.posts : [post]).some((one) => one.hasLostJournal);
      if (reading?.isWhole && !own.some((post) => post.mayBeCut || isLost(post)))
        this.#tab.compare((await this.load()) ?? page);
    }
    const isKept = (key: string) => key.startsWith("chat:") || page?.messages.some(({ id }) => key.includes(`:${id}.`));
    await this.#expectOnly(isKept, "the store holds more than the thread");
  }

  async say(mayBeRefused = true): Promise<Post> {
    const post = this.#newPost(undefined, mayBeRefused);
    post.hasPhoto = this.dice.chance(0.15);
    await this.#submit(post, "", bodyOf(post));
    return post;
  }

  async repeat(): Promise<void> {
    const first = this.dice.pick(this.ledger.posts);
    // To post one text in place of a message that holds several is a real edit.
    const mayBeJoined = this.ledger.posts.some(({ id, isFromTab }) => id === first.id && isFromTab);
    const asEdit = () => this.dice.chance(0.3) && !mayBeJoined && { messageId: first.id };
    await this.#postAgain(first, "", (post) => ({ ...bodyOf(post), ...asEdit() }));
  }

  async send(): Promise<void> {
    const post = this.#newPost();
    post.isSent = true;
    await this.#submit(post, "/t/send", { id: post.id, text: post.text });
    // A plugin drops such a message, and the page does not show it.
    post.mayBeCut ||= post.text.includes(REFUSED);
  }

  stop = () => this.#stopping(async () => (await this.#request("POST", "/t/stop", {}))?.ok);
  edit = () => this.#cut(false);
  regenerate = () => this.#cut(true);
  reconnect = async () => this.#request("GET", "/t/stream");

  async load(): Promise<Page | undefined> {
    const { made } = this.ledger;
    const response = await this.#request("GET", "/t");
    const page: Page | undefined = response?.ok ? await response.json() : undefined;
    if (page) this.ledger.tell(`the page has ${page.messages.map(({ id, metadata }) => metadata?.status ?? id)}`);
    if (page) this.ledger.checkPage(page, made, this.#world.hiddenTool);
    return page;
  }

  async answer(): Promise<void> {
    const message = (await this.load())?.messages.find(({ metadata }) => metadata?.status === "paused");
    const theirs = message?.metadata?.questions.filter(({ canAnswer }) => canAnswer && this.dice.chance(0.85));
    if (!message || !theirs?.length) return;
    const parts = message.parts.map((part) => {
      const question = theirs.find(({ toolCallId }) => "toolCallId" in part && part.toolCallId === toolCallId);
      if (!question) return part;
      if (question.kind === "result") return { ...part, state: "output-available", output: "Oslo" };
      const approved = this.#decide("the user", Object(part).input);
      return { ...part, state: "approval-responded", approval: { id: question.id, approved } };
    });
    await this.#request("POST", "", { id: "t", messageId: message.id, messages: [{ ...message, parts }] });
  }

  sayInTab = () =>
    this.#inTab(async (tab) => {
      const post = this.#newPost();
      post.hasPhoto = this.dice.chance(0.15);
      post.isFromTab = true;
      tab.write(post);
      return this.#submit(post, AG_UI, tab.body());
    });

  reconnectTab = () => this.#inTab(() => this.#runTabAgain());

  answerInTab = () =>
    this.#inTab(() =>
      this.#runTabAgain(({ reason, metadata }) => {
        if (this.dice.chance(0.15)) {
          // To cancel every question is to stop the turn.
          for (const post of this.ledger.posts) post.mayStop = true;
          return { status: "cancelled" };
        }
        if (!metadata?.canAnswer || this.dice.chance(0.15)) return {};
        return {
          payload: reason === "result" ? { output: "Oslo" } : { approved: this.#decide("the tab", metadata.args) },
        };
      }),
    );

  /** Erases a run behind the handler's back, as `forget()` does, or a store that evicts it. Its process may die too. */
  async loseJournal(): Promise<void> {
    const { store } = this.#world;
    const run = this.dice.pick(await this.#staff.runs());
    if (!run) return;
    const key = `run:${run.runId}`;
    const post = this.ledger.posts[Number((await store.read(key))?.lines[0]?.match(/"post":(\d+)/)?.[1])];
    const thread = await this.#reader.threads.get("ann", "t");
    const turn = thread?.messages.find(({ id }) => id === run.runId)?.metadata;
    if (!post || !turn) return;
    if (this.dice.chance(0.3)) for (const { kill } of this.#servers) kill();
    await store.remove(key);
    this.ledger.tell(`the journal of post ${post.number} is lost, whose turn is ${turn?.status}`);
    post.hasLostJournal = post.mayFail = this.#mayHaveLostRun = true;
  }

  /** Resolves to whether there was a question. */
  async answerAsStaff(): Promise<boolean> {
    const question = (await this.#staff.pending()).find(({ name }) => name === "refund");
    if (!question) return false;
    const journal = this.dice.chance(0.5) ? this.#staff : (await this.#server()).journal;
    const answering = journal.answer(question.id, this.#decide("the staff", question.args)).catch(() => {});
    await Promise.race([answering, sleep(LOCK_MS)]);
    return true;
  }

  async remove(): Promise<void> {
    await Promise.all(this.#underWay);
    // A write that has failed may still arrive, and a first message that arrives after a deletion is a new thread.
    await sleep(25);
    for (const post of this.ledger.posts) post.deleted ??= "maybe";
    await this.#stopping(() => this.#until(async () => (await this.#request("DELETE", "/t"))?.ok));
    for (const post of this.ledger.posts) post.deleted = "yes";
    if (this.dice.chance(0.5)) await this.#expectOnly(() => false, "the store holds something of a deleted thread");
  }

  async kill(): Promise<void> {
    const { health, kill } = await this.#server();
    if (this.dice.chance(0.3)) kill();
    else Object.assign(health, { writesLeft: this.dice.below(16), stallMs: 0 });
  }

  async stall(): Promise<void> {
    const stallMs = this.dice.below(3 * LOCK_MS) + 1;
    Object.assign((await this.#server()).health, { writesLeft: this.dice.below(16), stallMs });
  }

  async outage(): Promise<void> {
    const ms = this.dice.below(this.dice.pick([300, 6000]));
    const cutOff = this.dice.chance(0.5) ? this.#servers : [await this.#server()];
    this.ledger.tell(`the store is down for ${cutOff.map(({ name }) => name)} for ${ms} ms`);
    for (const { health } of cutOff) health.downUntil = Date.now() + ms;
  }

  async deploy(): Promise<void> {
    const { dice } = this;
    const { release } = this.#world;
    const removedTool = dice.pick(["charge", "cancel", "refund", "helper"]);
    const flag = dice.pick(["isRenamed", "isMerged", "hasStep"] as const);
    const change = dice.chance(0.6) ? { [flag]: !release[flag] } : dice.pick([{ removedTool }, {}]);
    this.#world.release = { ...release, ...change };
    this.ledger.tell(`a deploy of ${JSON.stringify(this.#world.release)}`);
    for (const { app, kill } of [...this.#servers]) {
      if (dice.chance(0.5)) await Promise.race([app.dispose({ drainMs: dice.delay() }).catch(() => {}), sleep(8000)]);
      kill();
      await this.#server();
    }
  }

  /** A tab makes one request at a time. */
  async #inTab(ask: (tab: Tab) => Promise<boolean>): Promise<boolean> {
    if (this.#isTabAsking) return false;
    this.#isTabAsking = true;
    await this.#tab.catchUp();
    const isOk = await ask(this.#tab);
    this.#isTabAsking = false;
    return isOk;
  }

  async #runTabAgain(answerTo?: Parameters<Tab["body"]>[0]): Promise<boolean> {
    const { ledger } = this;
    const tab = this.#tab;
    const first = ledger.posts.find(({ id }) => id === tab.newest?.id);
    if (!first) return false;
    // With no reply in it, the request looks like the one that first brought the message.
    if (!tab.hasReply) return this.#postAgain(first, AG_UI, () => tab.body());
    const post = Object.assign(ledger.post("none", "No wish."), { isReconnect: true, mayBeCut: true });
    return (await this.#request("POST", AG_UI, tab.body(answerTo), post))?.ok === true;
  }

  async #postAgain(first: Post, path: string, bodyFor: (post: Post) => object): Promise<boolean> {
    if (first.mayBeCut || first.deleted) return false;
    const post = this.ledger.post(first.id, first.text);
    post.hasPhoto = first.hasPhoto === true;
    return this.#submit(post, path, bodyFor(post));
  }

  #newPost(id = `m${this.ledger.posts.length}`, mayBeRefused = true): Post {
    const word = mayBeRefused && this.dice.chance(0.15) ? REFUSED : "plain";
    return this.ledger.post(id, `A ${word} wish, number ${this.ledger.posts.length}.`);
  }

  async #submit(post: Post, path: string, body: object): Promise<boolean> {
    // A new message closes a turn that is stuck, or that waits for the user.
    const markOthers = () => {
      for (const other of this.ledger.posts) if (other.id !== post.id) other.mayStop = true;
    };
    markOthers();
    this.ledger.tell(`post ${post.number} is ${post.id}: ${post.text} ${Object(body).trigger ?? ""}`);
    const began = Date.now();
    post.isAccepted = (await this.#request("POST", path, body, post))?.ok === true;
    // If the request has outlasted its lease, a worker may have removed its run. A later request closes that turn.
    if (Date.now() - began > LOCK_MS / 2) post.mayFail = this.#mayHaveLostRun = true;
    markOthers();
    return post.isAccepted;
  }

  async #cut(isRegenerated: boolean): Promise<void> {
    const page = await this.load();
    const message = page && this.dice.pick(page.messages.filter(({ role }) => role === "user"));
    if (!page || !message) return;
    const kept = idsOn(page).slice(0, idsOn(page).indexOf(message.id));
    const markCut = () => {
      for (const other of this.ledger.posts) other.mayBeCut ||= !kept.includes(other.id);
    };
    const post = isRegenerated
      ? this.ledger.post(message.id, Object(message.parts[0]).text)
      : this.#newPost(message.id);
    const more = isRegenerated ? { trigger: "regenerate-message" } : { messageId: post.id };
    markCut();
    const isCut = ({ id }: Post) => idsOn(page).includes(id) && !kept.includes(id);
    await this.#stopping(() => this.#submit(post, "", { ...bodyOf(post), ...more }), isCut);
    markCut();
  }

  async #stopping(act: () => Promise<boolean | undefined>, isReached = (_: Post) => true): Promise<void> {
    const { posts } = this.ledger;
    const accepted = posts.filter((post) => post.isAccepted && isReached(post));
    if (await act()) for (const post of accepted) post.isStopped = true;
    for (const post of posts) post.mayStop = true;
  }

  #decide(who: string, args: unknown): boolean {
    const approved = this.dice.chance(0.75);
    const call = this.ledger.calls.get(Object(args).id);
    if (call) call.isApproved ||= approved;
    this.ledger.tell(`${who} says ${approved ? "yes" : "no"} to ${call?.id}`);
    return approved;
  }

  /** Resolves to undefined if the process dies first. A stream is read in the background. */
  async #request(method: string, path: string, body?: object, post?: Post): Promise<Response | undefined> {
    const server = await this.#server();
    const headers = { "content-type": "application/json", post: String(post?.number ?? this.ledger.posts.length - 1) };
    const request = new Request(`http://localhost/api/chat${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    this.ledger.tell(`${method} ${path} to ${server.name}`);
    const response = await Promise.race([server.chat.fetch(request), server.died]);
    this.ledger.tell(`${method} ${path} gives ${response?.status}`);
    if (response?.headers.get("content-type") !== "text/event-stream") return response;
    const reading = this.#read(response, server);
    if (path === AG_UI) this.#tab.reading = reading;
    if (!this.#world.isCalm && this.dice.chance(path === AG_UI ? 0.2 : 0.5)) reading.drop();
    return response;
  }

  #read({ body }: Response, server: Server): Reading {
    const stream = { server };
    const reader = (body as ReadableStream<Uint8Array>).getReader();
    const drop = () => void (this.#streams.delete(stream) && reader.cancel());
    const reading = { text: "", isWhole: false, drop };
    const readAll = async () => {
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        // What a dead process writes reaches nobody.
        if (!server.health.isDead) reading.text += Buffer.from(piece.value).toString();
      }
      reading.isWhole = this.#streams.delete(stream) && !server.health.isDead;
      this.ledger.checkText("a stream", reading.text);
    };
    this.#streams.add(stream);
    void readAll();
    return reading;
  }

  #startServer = () => startServer(this.#world, `process ${++this.#started}`);

  /** Replaces the processes that have died, and picks one. */
  async #server(): Promise<Server> {
    for (const [index, { health }] of this.#servers.entries()) {
      if (!health.isDead) continue;
      const fresh = await this.#startServer();
      if (this.#servers[index]?.health.isDead) this.#servers[index] = fresh;
      else fresh.kill();
    }
    return this.dice.pick(this.#servers);
  }

  #calmDown(): void {
    this.ledger.tell("all is calm");
    this.#world.isCalm = true;
    for (const { health } of this.#servers) Object.assign(health, { writesLeft: Infinity, downUntil: 0 });
  }

  /** Waits, with no request, until no run has work to do. */
  async #rest(): Promise<void> {
    const isResting = async () => {
      if (this.#mayHaveLostRun) await this.load();
      const runs = await this.#staff.runs();
      const { threads } = await this.#reader.threads.list({ owner: "ann" });
      if (threads[0]?.status === "running") return false;
      const isAsking = (await this.#staff.pending()).length > 0 || runs.some(({ status }) => status === "stuck");
      return runs.every(({ status }) => isAsking && (status === "paused" || status === "stuck"));
    };
    if (!(await this.#until(isResting))) this.ledger.fault("a run does not go on by itself", await this.#staff.runs());
  }

  async #expectOnly(isKept: (key: string) => unknown, fault: string): Promise<void> {
    const { store, network } = this.#world;
    // No version guards the write that creates a log. If that arrives late, it leaves a live log with nothing in it.
    const isHusk = ({ key, head, length }: Listed) =>
      network === "flaky" && key.startsWith("live:") && !head && !length;
    const others = async () =>
      (await store.list("", { limit: 1000 })).filter((log) => !isKept(log.key) && !isHusk(log));
    if (!(await this.#until(async () => !(await others()).length))) this.ledger.fault(fault, await others());
  }

  /** A serverless host has a cron route meanwhile. */
  async #until(isSo: () => Promise<boolean | undefined>): Promise<boolean> {
    for (let waited = 0, ms = 150; waited < PATIENCE_MS; waited += ms, ms *= 1.5) {
      if (await isSo()) return true;
      const { chat } = await this.#server();
      if (this.#world.isServerless) chat.drain().catch(() => {});
      await sleep(ms);
    }
    return false;
  }
}

function bodyOf({ id, text, hasPhoto }: Post) {
  const photos = hasPhoto ? [{ type: "file", mediaType: "image/png", url: `data:image/png;base64,${btoa(text)}` }] : [];
  return { id: "t", messages: [{ id, role: "user", parts: [{ type: "text", text }, ...photos] }] };
}
