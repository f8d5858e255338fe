/** What a model says, apart from any wire format. */
export interface Answer {
  /** It is signed, in the formats that sign. */
  reasoning?: string;
  /** The pieces in which it is streamed. */
  text?: string[];
  calls?: { id: string; name: string; json: string }[];
  finish?: "length" | "filter";
  /** After the first piece of text, a stream ends or goes silent. */
  breaks?: "end" | "hang";
}

export interface Format {
  /** Throws if the hosted API would refuse the request. */
  check(body: any): void;
  whole(answer: Answer, body: any): unknown;
  events(answer: Answer, body: any): unknown[];
}

/** Every answer costs this. The cached tokens are part of the prompt. */
export const TOKENS = { prompt: 120, cached: 100, completion: 9 };

export const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
export const finishOf = ({ finish, calls }: Answer) => finish ?? (calls ? "calls" : "stop");
