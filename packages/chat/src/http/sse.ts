import type { Ending } from "../threads/thread.js";
import { type Change, Cursor, type Transcript } from "../turns/transcript.js";

/** Turns a transcript into the events of one protocol, for one reader. */
export interface Encoder<Event> {
  headers?: Record<string, string>;
  start(): Iterable<Event>;
  change(change: Change): Iterable<Event>;
  end(ending: Ending): Iterable<Event>;
  /** The text that follows the last event. */
  trailer?: string;
}

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

const utf8 = new TextEncoder();

function format(events: Iterable<unknown>): string {
  let text = "";
  for (const event of events) text += `data: ${JSON.stringify(event)}\n\n`;
  return text;
}

/** Streams a transcript as server-sent events. A slow reader gets larger pieces, so nothing queues up for it. */
export function sseResponse(transcript: Transcript, encoder: Encoder<unknown>, keepAliveMs = 15_000): Response {
  const cursor = new Cursor();
  let keepAlive: NodeJS.Timeout | undefined;
  let isCancelled = false;

  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      transcript.readers++;
      stream.enqueue(utf8.encode(format(encoder.start())));
      keepAlive = setInterval(() => {
        if (stream.desiredSize) stream.enqueue(utf8.encode(": keep-alive\n\n"));
        else if (transcript.ending) clearInterval(keepAlive);
      }, keepAliveMs).unref();
    },
    async pull(stream) {
      while (!isCancelled) {
        let text = "";
        for (const change of cursor.read(transcript.items)) text += format(encoder.change(change));
        if (transcript.ending) {
          clearInterval(keepAlive);
          stream.enqueue(utf8.encode(text + format(encoder.end(transcript.ending)) + (encoder.trailer ?? "")));
          return stream.close();
        }
        if (text) return stream.enqueue(utf8.encode(text));
        await transcript.changed();
      }
    },
    cancel() {
      transcript.readers--;
      isCancelled = true;
      clearInterval(keepAlive);
    },
  });
  return new Response(body, { headers: { ...HEADERS, ...encoder.headers } });
}
