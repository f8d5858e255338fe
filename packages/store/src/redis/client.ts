// The main entry exports this type, so that a plugin's options can name it where ioredis is not installed.

/** An ioredis client. Thena never closes a client that it was given. */
export interface RedisClient {
  readonly status: string;
  eval(script: string, keyCount: number, ...keysAndArguments: (string | number)[]): Promise<unknown>;
}
