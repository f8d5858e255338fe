import { setTimeout as sleep } from "node:timers/promises";
import { durable } from "@thenajs/durable";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { useStores } from "#support/stores";
import { submission, textsOf, toolsOf } from "./desk.js";
import { approval, atRest, useServers } from "./servers.js";

const CONVERSATIONS = 500;
const AT_ONCE = 40;
/** The second server is killed whenever it has been sent this many requests. */
const REQUESTS_PER_LIFE = 100;

const turnPlan = fc.record({
  ask: fc.constantFrom("hello", "lookup", "cancel"),
  meanwhile: fc.constantFrom("nothing", "send", "send", "stop"),
  copies: fc.constantFrom(1, 1, 2),
});
const sampling = { seed: 16, unbiased: true };
const plans = fc.sample(fc.array(turnPlan, { minLength: 1, maxLength: 2 }), { ...sampling, numRuns: CONVERSATIONS });
const coins = fc.sample(fc.nat(1), { ...sampling, numRuns: 1009 });

const stores = useStores().filter(([name]) => name !== "files");
const serversOn = useServers();

/** Two servers behind a balancer that picks one at random, and sends a request again if its server died. */
async function cluster(serve) {
  const servers = await Promise.all([serve(), serve()]);
  // A server that has already started takes the place of each killed one.
  let spare = serve();
  let replacing = Promise.resolve();
  let [sent, sentToVictim, kills] = [0, 0, 0];

  async function replaceVictim() {
    const next = await spare;
    spare = serve();
    await servers[1].kill();
    servers[1] = next;
    sentToVictim = 0;
    kills++;
  }

  async function request(...args) {
    for (;;) {
      const index = coins[sent++ % coins.length];
      if (index === 1 && ++sentToVictim === REQUESTS_PER_LIFE) replacing = replaceVictim();
      try {
        const response = await servers[index].request(...args);
        // A stream counts as acknowledged by its status, even if it breaks later.
        if (response.headers.get("content-type") === "text/event-stream") return response;
        return new Response(response.status === 204 ? null : await response.text(), response);
      } catch (error) {
        if (index === 0) throw error;
        await sleep(5);
      }
    }
  }
  return { request, kills: () => replacing.then(() => spare).then(() => kills) };
}

/** Has one conversation. Resolves to the messages that a server acknowledged, and to the thread at its end. */
async function converse(balancer, id, plan) {
  const acknowledged = [];
  let thread;
  for (const [index, { ask, meanwhile, copies }] of plan.entries()) {
    async function post(path, body, allowed) {
      const responses = await Promise.all(Array.from({ length: copies }, () => balancer.request("POST", path, body)));
      for (const response of responses) {
        expect(allowed, `POST ${path} of ${id}`).toContain(response.status);
        response.text().catch(() => {});
      }
      return responses.some(({ ok }) => ok);
    }

    const text = `${ask} ${id}.${index}`;
    await post("", submission(text, text, id), [200]);
    acknowledged.push(text);
    const more = `more ${id}.${index}`;
    if (meanwhile === "send" && (await post(`/${id}/send`, { id: more, text: more }, [204, 409]))) {
      acknowledged.push(more);
    }
    if (meanwhile === "stop") await post(`/${id}/stop`, {}, [204]);
    thread = await atRest(balancer, id);
    if (thread.status === "paused") {
      await post("", approval(thread), [200, 409]);
      thread = await atRest(balancer, id);
    }
    expect(thread.status, `the status of ${id}`).toMatch(/done|stopped|failed/);
  }
  return { acknowledged, thread };
}

function check({ acknowledged, thread: { id, messages } }, effects) {
  const received = (message) =>
    message.role === "user" ? message.id : message.parts.flatMap(({ data }) => data?.id ?? []);
  expect(messages.flatMap(received), `the messages of ${id}`).toEqual(acknowledged);

  for (const [index, reply] of messages.entries()) {
    if (reply.role === "user") continue;
    const asked = [messages[index - 1], reply].flatMap(received);
    const answered = textsOf(reply).flatMap((text) => text.match(/(?<=<).*?(?=>)/g) ?? []);
    const expected = reply.metadata.status === "done" ? asked : asked.slice(0, answered.length);
    expect(answered, `the answers of ${id}`).toEqual(expected);
    for (const { state, input, approval } of toolsOf(reply)) {
      if (state === "output-available") expect(effects).toContain(input.message);
      if (approval) expect(approval.approved).toBe(true);
    }
  }
}

test.each(stores)(
  "two servers on one %s, one of them killed again and again, finish 500 conversations",
  async (_, newStore) => {
    const store = newStore();
    const { serve, logged } = serversOn(store);
    const balancer = await cluster(serve);
    const waiting = plans.entries();
    const finished = [];
    async function user() {
      for (const [index, plan] of waiting) finished.push(await converse(balancer, `t${index}`, plan));
    }
    await Promise.all(Array.from({ length: AT_ONCE }, user));

    const effects = logged("effect");
    expect(effects, "the effects").toEqual([...new Set(effects)]);
    for (const conversation of finished) check(conversation, effects);
    // A turn may be unlucky enough to die with each of its resumes. Nothing else may fail.
    expect(logged("error").filter((error) => !error.includes("was given up"))).toEqual([]);
    expect(finished).toHaveLength(CONVERSATIONS);
    expect(await balancer.kills()).toBeGreaterThan(3);

    // A worker finishes each clean-up that a kill cut short.
    const journal = durable(store);
    onTestFinished(() => journal.dispose());
    await expect.poll(() => journal.runs(), { timeout: 30_000 }).toEqual([]);
    expect(await journal.pending()).toEqual([]);
  },
  300_000,
);
