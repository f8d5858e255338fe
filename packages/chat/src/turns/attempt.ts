import type { RunHandle, RunPart, RunState } from "@thenajs/core";
import {
  type HeldRun,
  type NextOptions,
  type NextRun,
  type Question,
  RunLocked,
  type RunPaused,
} from "@thenajs/durable";
import { masked } from "../masking.js";
import { type RestingTurn, report, textFor } from "../options.js";
import { Files } from "../threads/files.js";
import { closeAll, closeText, withoutUnfinishedText } from "../threads/items.js";
import {
  attachmentsOf,
  changeBetween,
  type Ending,
  isOpen,
  promptOf,
  type ShownQuestion,
  type Turn,
} from "../threads/thread.js";
import { type ThreadLog, withRead } from "../threads/thread-log.js";
import { cleanUp } from "./closing.js";
import { DISCONNECTED, type Feed, REMOVED } from "./feeds.js";
import { LiveReader, liveWriter, removeLiveLog } from "./live-log.js";
import { deliveredItems, Recorder } from "./recorder.js";
import { allAreOpen, answerableBy, callerOf, POLL_MS, type Service } from "./service.js";
import { SUPERSEDED, withdraw } from "./stopping.js";
import { mayHaveActed, type Progress, stateBefore, stateOfFinished, stateOfUnfinished } from "./truth.js";

const RUNNING = { status: "running", questions: undefined, error: undefined } as const;
const UNREADABLE =
  "The model cannot read this type of file. Send it in another format, or leave it out. Save a text file as UTF-8.";
/** A new turn that ends sooner needs no live log. Another process shows it once it has ended. */
const LIVE_LOG_AFTER_MS = 750;
const TURN_FAILED = "Something went wrong. Please try again.";
const TURN_STUCK =
  "This turn cannot go on at the moment. It is tried again, unless you stop it or write a new message.";

/** One process's try at a turn: run or resume it, show it while it runs, and save how it ended. */
export class Attempt {
  /** False while it is certain that the turn has no live log. */
  #hasLiveLog: boolean;
  readonly #feed: Feed;
  readonly #files: Files;
  readonly #before: RunState;
  #recorder!: Recorder;
  #run: RunHandle<unknown> | undefined;
  /** The ids of the messages that were given to this attempt's run. */
  readonly #given = new Set<string>();

  constructor(
    private readonly service: Service,
    private readonly thread: ThreadLog,
    private readonly turn: Turn,
    private readonly held: HeldRun,
    private readonly isNew: boolean,
  ) {
    this.#hasLiveLog = !isNew;
    this.#feed = service.feeds.drive(turn);
    this.#files = new Files(thread);
    this.#before = stateBefore(thread.turns, turn);
  }

  /** Throws unless the turn has ended. The error tells the worker what is to become of the run. */
  async drive(next: NextRun): Promise<void> {
    const { thread, turn } = this;
    const mayHaveEarlierLog = thread.head?.mayHaveLiveLog === true || turn.replaces !== undefined;
    let saved: Turn | undefined;
    try {
      const unfinished = (await this.#takeOver()) ? await this.#runAndSave(next) : undefined;
      saved = thread.turn(turn.id) ?? { ...turn, ...REMOVED, items: this.#feed.transcript.items };
      if (unfinished) throw unfinished.error;
      if (isOpen(saved)) throw new RunLocked(turn.id, "Another process has taken over this turn.");
      await cleanUp(this.service, thread, turn.id, this.#hasLiveLog || mayHaveEarlierLog);
      await this.held.forget();
    } finally {
      if (!saved || saved.status === "running" || saved.status === "waiting") this.#feed.end(DISCONNECTED);
      else this.#feed.end(saved, saved.status === "stuck" ? undefined : saved.items);
    }
  }

  /** Shuts out earlier drivers, and starts from what the last one had shown. Resolves to false if it is too late for that. */
  async #takeOver(): Promise<boolean> {
    const { thread, turn, held } = this;
    const isStopped = held.signal.aborted;
    // A driver may have died between saving a pause and freeing its run. The page can answer while that pause is redone.
    const staysPaused = turn.status === "paused" && !!turn.questions?.length && (await allAreOpen(this.service, turn));
    // A waiting turn that is stopped has never run, and the head's `driver` is that of the turn before it.
    if (!(this.isNew && turn.status === "running") && !(isStopped && turn.status === "waiting")) {
      await thread.commit(() => {
        const current = this.#ownTurn();
        if (!current || (thread.head?.driver?.[0] === turn.id && thread.head.driver[1] === held.fence))
          return undefined;
        const set = isStopped || staysPaused || current.status === "stuck" ? [] : [{ ...current, ...RUNNING }];
        return { set, head: { driver: [turn.id, held.fence] } };
      });
    }
    const current = this.#ownTurn();
    if (!current) return false;
    const shown = this.#hasLiveLog ? await new LiveReader(thread).read(current) : current.items;
    // A stopped turn makes no new model call, so nothing would replace its unfinished text.
    this.#feed.show(isStopped ? shown : withoutUnfinishedText(shown));
    this.#recorder = new Recorder(this.#feed.transcript, held, this.service.options);
    return true;
  }

  /** The turn, unless it has ended or a later driver has it. A driver that has stalled must not save what is out of date. */
  #ownTurn(): Turn | undefined {
    const turn = this.thread.turn(this.turn.id);
    const [id, fence = 0] = this.thread.head?.driver ?? [];
    return turn && isOpen(turn) && !(id === turn.id && fence > this.held.fence) ? turn : undefined;
  }

  /** Resolves to the run's error if the turn has not ended. */
  async #runAndSave(next: NextRun): Promise<{ error: unknown } | undefined> {
    const { service, held } = this;
    // Outside the `try`, since a store that is down is no failure of the turn.
    const input = await this.#input();
    let ending: Ending;
    let state: RunState | undefined;
    try {
      const { output, finishReason } = await this.#runToEnd(next, input);
      state = this.#recorder.recordOutput(output, asJson((this.#run as RunHandle<unknown>).state, this.#before));
      ending = { status: "done", finishReason };
    } catch (error) {
      const status = await held.statusAfter(error);
      if (status === "paused" && (await this.#pause((error as RunPaused).questions))) return { error };
      if (status === "stuck") await this.#markStuck(error);
      if (status === "unfinished" || (status === "stuck" && !this.#hasMessage())) return { error };
      const isStopped =
        status !== "failed" || (held.signal.aborted && held.signal.reason?.name === "AbortError") || !this.#ownTurn();
      if (!isStopped || status === "stuck") report(service.options, error);
      ending = isStopped
        ? { status: "stopped" }
        : {
            status: "failed",
            error: textFor(service.options, error, Object(error).code === "unreadable_file" ? UNREADABLE : TURN_FAILED),
          };
      return this.#close(ending, undefined, status === "paused" || Object(error).message === SUPERSEDED);
    }
    return this.#close(ending, state, false);
  }

  async #input(): Promise<NextOptions> {
    const { message } = this.turn;
    const isStopped = this.held.signal.aborted;
    const history = isStopped ? [] : await this.#files.withContents(this.#before.history);
    const attachments = isStopped ? [] : await this.#files.attach(attachmentsOf(message));
    return { prompt: promptOf(message), attachments, state: { ...this.#before, history } };
  }

  #runToEnd(next: NextRun, input: NextOptions) {
    let recording: Promise<void> | undefined;
    const onStart = (run: RunHandle<unknown>) => {
      this.#run = run;
      this.#forwardSent();
      recording = this.#record(run);
    };
    return next({ ...input, onStart }).finally(() => recording);
  }

  /** Records the run's parts until it ends. Meanwhile it logs them for other processes, and looks for sent messages. */
  async #record(run: RunHandle<unknown>): Promise<void> {
    const writeLog = liveWriter(this.thread, this.turn, this.#feed.transcript, this.held.signal);
    const began = performance.now();
    let hasGoneOn = false;
    let polling: Promise<void> | undefined;
    const poll = async () => {
      try {
        await this.thread.read();
        if (!this.thread.turn(this.turn.id)) run.abort(new DOMException("The thread was deleted.", "AbortError"));
        this.#forwardSent();
        if (hasGoneOn) await this.#update((turn) => turn.status !== "running" && RUNNING);
        this.#hasLiveLog ||= performance.now() - began > LIVE_LOG_AFTER_MS;
        if (this.#hasLiveLog) await writeLog();
      } catch {
        // If the store stays down, the journal's next write fails the run.
      }
      timer.refresh();
    };
    const timer = setTimeout(() => {
      polling = poll();
    }, POLL_MS);
    this.#feed.onSent = () => this.thread.read().then(() => this.#forwardSent());
    try {
      for await (const part of run.parts()) {
        hasGoneOn ||= !part.replayed;
        const hasFiles = part.type === "reply" && part.depth === 0 && part.message.attachments;
        // A file is stored before its URL is shown.
        const [message] = hasFiles ? await this.#files.withIds([part.message], this.turn.id) : [];
        this.#recorder.record(message ? ({ ...part, message } as RunPart) : part, run.state);
      }
    } catch (error) {
      // The run is still going if the error is the recorder's, such as one from `showTool`.
      run.abort(error);
    }
    await polling;
    clearTimeout(timer);
  }

  #forwardSent(): void {
    const waiting = this.thread.turns.filter(({ isSent, status }) => isSent && status === "waiting");
    const taken = new Set(this.held.takenMessages());
    for (const message of [...this.turn.sent, ...waiting.map((turn) => turn.message)]) {
      if (this.#given.has(message.id) || taken.has(message.id) || message.id === this.turn.message.id) continue;
      this.#given.add(message.id);
      this.#run?.send(promptOf(message), { id: message.id });
    }
  }

  /** Resolves to false, and saves nothing, if a message waits and the user could have answered every question. */
  async #pause(questions: readonly Question[]): Promise<boolean> {
    const { service, thread, turn } = this;
    const reached = this.#reached();
    const theirs = await answerableBy(service, callerOf(this.held), questions);
    // Parallel calls ask in any order, and a user expects the questions in the order of the calls.
    const order = this.held.calls().map(({ path }) => path);
    const shown = questions
      .toSorted((a, b) => order.indexOf(a.path) - order.indexOf(b.path))
      .map((question) => this.#show(question, theirs.includes(question)));
    const change = reached && (await this.#changeTo(reached.state));
    const items = closeText(this.#feed.transcript.items);
    const metadata = await this.#metadata({ status: "paused" });
    const givesWay = () => theirs.length > 0 && theirs.length === questions.length && this.#hasMessage();

    await this.#update(
      ({ pauses }) =>
        pauses === turn.pauses &&
        !givesWay() && {
          status: "paused",
          error: undefined,
          questions: shown,
          pauses: pauses + 1,
          items,
          metadata,
          ...(change && { change, calls: reached.calls }),
        },
    );
    if (thread.turn(turn.id)?.pauses !== turn.pauses + 1) return false;
    if (this.#hasLiveLog) await removeLiveLog(thread, turn.id);
    if (this.#hasMessage()) await withdraw(service, theirs);
    return true;
  }

  #show(question: Question, canAnswer: boolean): ShownQuestion {
    const { id, kind, reason, args } = question;
    // The browser approves what it sees, and a schema or a hook may have changed what the model wrote.
    const input = kind === "approval" ? masked(args) : args;
    const { toolCallId, isShown } = this.#recorder.recordQuestion(question, canAnswer ? input : undefined);
    return { id, kind, reason: isShown ? reason : undefined, toolCallId, canAnswer };
  }

  #markStuck(cause: unknown): Promise<void> {
    const error = textFor(this.service.options, cause, TURN_STUCK);
    return this.#update((turn) => turn.status !== "stuck" && { status: "stuck", error, questions: undefined });
  }

  async #close(ending: Ending, finished: RunState | undefined, isSuperseded: boolean): Promise<undefined> {
    const { turn, held } = this;
    const calls = held.calls();
    this.#recorder.recordJournal(calls);
    const items = closeAll(this.#feed.transcript.items);
    const state =
      (finished && stateOfFinished(finished, calls)) ??
      stateOfUnfinished({
        turn: { ...turn, ...ending, items },
        before: this.#before,
        reached: this.#reached(),
        calls,
        notes: held.notes(this.#before.notes),
        isSuperseded,
      });
    // A turn that never began changes nothing, and the turns before it may still change the state that it would have had.
    const change = state === this.#before ? undefined : await this.#changeTo(state);
    const effects = calls.filter(mayHaveActed).map(({ path, name, written, outcome }) => ({
      name,
      args: written,
      outcome,
      isShown: this.#recorder.isShown(path) || undefined,
    }));
    const metadata = await this.#metadata(ending);
    const closed = {
      error: undefined,
      ...ending,
      metadata,
      items,
      change,
      effects,
      questions: undefined,
      calls: undefined,
    };
    await this.#update(() => closed);
  }

  /** A `messageMetadata` that throws must not keep the turn from being saved. */
  async #metadata({ status, finishReason }: Ending): Promise<object | undefined> {
    const { options } = this.service;
    if (!options.messageMetadata) return undefined;
    const { id } = this.turn;
    try {
      // The journal also counts what was spent before a pause, if this attempt has not run.
      const usage = (status === "done" && this.#run?.usage) || (await options.journal.inspect(id)).usage;
      const turn = { id, threadId: this.thread.address.id, caller: callerOf(this.held), status, usage, finishReason };
      // A client merges metadata, so the stored message does too.
      return JSON.parse(
        JSON.stringify({ ...this.turn.metadata, ...(await options.messageMetadata(turn as RestingTurn)) }),
      );
    } catch (error) {
      report(options, error);
    }
  }

  /** The state of this attempt's run, unless it did not start, or cannot be stored as JSON. */
  #reached(): Progress | undefined {
    try {
      return this.#run && { state: asJson(this.#run.state, this.#before), calls: this.#recorder.calls };
    } catch {
      return undefined;
    }
  }

  async #changeTo(state: RunState) {
    return changeBetween(this.#before, { ...state, history: await this.#files.withIds(state.history, this.turn.id) });
  }

  /** True if a message waits that this turn has not read. */
  #hasMessage = () => this.thread.turns.some((other) => other.status === "waiting" && !this.#hasRead(other));

  #hasRead = ({ isSent, message, id }: Turn) =>
    isSent === true && id !== this.turn.id && this.held.takenMessages().includes(message.id);

  /** Changes the turn, if it is still there. The same write removes the turns whose messages it has read. */
  #update(change: (turn: Turn) => Partial<Turn> | false): Promise<void> {
    const { thread } = this;
    return thread.commit(() => {
      const turn = this.#ownTurn();
      const changes = turn && change(turn);
      if (!turn || !changes) return undefined;
      const read = thread.turns.filter(this.#hasRead);
      const readItems = changes.items ? undefined : deliveredItems(this.held);
      const head = { mayHaveLiveLog: this.#hasLiveLog || undefined };
      return { head, fileSize: this.#files.size, ...withRead({ ...turn, ...changes, readItems }, read) };
    });
  }
}

/** Copies what the run has added to the state `before` it. Files are not copied, as that would be slow. */
function asJson({ history, memory, notes }: RunState, before: RunState): RunState {
  const copyOf = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));
  const messages = history.map((message, index) => {
    if (message === before.history[index]) return message;
    const { attachments, ...rest } = message;
    return { ...copyOf(rest), ...(attachments && { attachments }) };
  });
  return { history: messages, ...copyOf({ memory, notes }) };
}
