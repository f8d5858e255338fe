// A file is stored once, in a log of its own. Messages and histories hold its id.
import { createHash, randomUUID } from "node:crypto";
import type { Attachment, Message } from "@thenajs/core";
import { logsIn } from "./listing.js";
import { retrying } from "./retrying.js";
import type { StoredAttachment } from "./thread.js";
import type { ThreadLog } from "./thread-log.js";

/** A file belongs to the turn that brought it, and is removed with that turn. */
export const fileId = (turnId: string, data: string) =>
  `${turnId}.${createHash("sha256").update(data).digest("hex").slice(0, 32)}`;

export const contentHashOf = (file: string) => file.slice(-32);
const turnIdOf = (file: string) => file.slice(0, file.lastIndexOf("."));

/** The files of one thread. */
export class Files {
  /** The characters that this object has stored. */
  size = 0;
  /** The base64 content of the files that were read or stored here, by id, and the other way round. */
  readonly #contents = new Map<string, string>();
  readonly #ids = new Map<string, string>();

  constructor(private readonly thread: Pick<ThreadLog, "store" | "key">) {}

  async save(file: string, mediaType: string, data: string): Promise<void> {
    if (this.#contents.has(file)) return;
    const listings = { [this.#listing]: file };
    const change = { expect: undefined, version: randomUUID(), append: [data], head: mediaType, listings };
    // A write that is refused has found the same file, as its id is a hash of its content.
    await retrying(() => this.thread.store.write(this.#keyOf(file), change));
    this.size += data.length;
    this.#remember(file, data);
  }

  async read(file: string): Promise<{ mediaType: string; data: string } | undefined> {
    const log = await retrying(() => this.thread.store.read(this.#keyOf(file)).catch(unlessDamaged));
    return log && { mediaType: log.head, data: log.lines[0] ?? "" };
  }

  /** An edit or a regeneration gives a file a new id, while a page may still have the old one. So any copy will do. */
  async find(file: string): ReturnType<Files["read"]> {
    const found = await this.read(file);
    if (found) return found;
    for await (const { sort } of logsIn(this.thread.store, this.#listing))
      if (contentHashOf(sort) === contentHashOf(file)) return this.read(sort);
  }

  /** Gives attachments their `data` back. A file that is lost or damaged is left out, so that the thread can go on. */
  async attach(attachments: StoredAttachment[]): Promise<Attachment[]> {
    const attached: Attachment[] = [];
    for (const { file, ...attachment } of attachments) {
      const data = file && (this.#contents.get(file) ?? (await this.read(file))?.data);
      if (file && data !== undefined) this.#remember(file, data);
      if (!file || data !== undefined) attached.push(file ? { ...attachment, data } : attachment);
    }
    return attached;
  }

  withContents(history: Message[]): Promise<Message[]> {
    return mapAttachments(history, (attachments) => this.attach(attachments));
  }

  /** Stores the files that a history has gained, such as a tool's, and puts their ids in their place. */
  withIds(history: Message[], turnId: string): Promise<Message[]> {
    return mapAttachments(history, async (attachments) => {
      const stored: StoredAttachment[] = [];
      for (const { data, ...attachment } of attachments) {
        const file = data === undefined ? undefined : (this.#ids.get(data) ?? fileId(turnId, data));
        if (file) await this.save(file, attachment.mediaType, data as string);
        stored.push(file ? { ...attachment, file } : attachment);
      }
      return stored;
    });
  }

  /** Removes the files of these turns, or all. */
  async remove(turnIds?: ReadonlySet<string>): Promise<void> {
    const { store } = this.thread;
    for await (const { key, sort } of logsIn(store, this.#listing))
      if (!turnIds || turnIds.has(turnIdOf(sort))) await store.remove(key);
  }

  /** Reads only that turn's part of the listing. */
  async removeOfTurn(turnId: string): Promise<void> {
    const { store } = this.thread;
    const range = { after: `${turnId}.`, before: `${turnId}/` };
    for await (const { key } of logsIn(store, this.#listing, range)) await store.remove(key);
  }

  get #listing(): string {
    return `files:${this.thread.key}`;
  }

  #keyOf = (file: string) => `file:${this.thread.key}:${file}`;

  #remember(file: string, data: string): void {
    this.#contents.set(file, data);
    this.#ids.set(data, file);
  }
}

const unlessDamaged = (error: unknown) => (Object(error).name === "DamagedLog" ? undefined : Promise.reject(error));

async function mapAttachments(history: Message[], map: (attachments: Attachment[]) => Promise<Attachment[]>) {
  const mapped: Message[] = [];
  for (const message of history) {
    mapped.push(message.attachments ? { ...message, attachments: await map(message.attachments) } : message);
  }
  return mapped;
}
