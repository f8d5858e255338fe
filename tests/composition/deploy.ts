import { setImmediate as tick } from "node:timers/promises";
import { Agent, parallel, Thena, tool, Workflow } from "@thenajs/core";
import { PLUGINS } from "./plugins.js";
import { FIRST_RELEASE, SCHEMAS } from "./releases.js";

/**
 * What really happened, over all the resumes of a run. Each call has an `id` of its own among its arguments. `denied` has
 * the calls that a rule denied, and those of `invalid`, which a release's tools did not take. `unknown` has those whose
 * outcome the journal lost.
 */
export const newLog = () => ({
  ran: [],
  denied: new Set(),
  invalid: new Set(),
  unknown: new Set(),
  crossed: [],
  nested: {},
  chats: 0,
});

export function repeatedEffects({ ran }) {
  const ids = ran.filter(({ name }) => name === "pay" || name === "write").map(({ id }) => id);
  return ids.filter((id, at) => ids.indexOf(id) !== at);
}

/**
 * Builds the app for one release of a program. Every reply and every result follows from its request alone and starts
 * with the name of that request. So a result in the wrong place shows, and two runs can be compared.
 */
export async function deploy(
  { steps, nestedScript, nesting = "idempotent" },
  release,
  { log, journal, approve, cacheStore },
) {
  function checkOwner(owner, result) {
    if (!result.startsWith(`${owner} =`)) log.crossed.push(`${owner} got "${result}"`);
    return result;
  }

  const providerOf = (name, script) => ({
    name: "drawn",
    model: name,
    async chat({ messages }) {
      log.chats++;
      await tick();
      const task = `${name}(${messages.find(({ role }) => role === "user").content})`;
      const rounds = messages.filter(({ toolCalls }) => toolCalls?.length);
      const calls = rounds.flatMap(({ toolCalls }) => toolCalls);
      const results = messages
        .filter(({ role }) => role === "tool")
        .map(({ isError, content }, at) => {
          const { id } = calls[at].arguments;
          if (!isError) return checkOwner(id, content);
          if (content.includes("unknown")) log.unknown.add(id);
          // An error's wording depends on which layer refused the call, so it is left out.
          return "error";
        });
      const toolCalls = script[rounds.length]?.map((name, at) => ({
        id: "",
        name,
        arguments: { id: `${task}/${name}:${rounds.length}.${at}` },
      }));
      return { assistant: { role: "assistant", content: toolCalls ? "" : `${task} = [${results}]`, toolCalls } };
    },
  });

  async function runNested(ctx, { name, agent }, prompt, key) {
    return checkOwner(`${name}(${prompt})`, await ctx.runWorkflow(agent, { prompt, key }));
  }

  const tools = release.tools.map((name) =>
    tool({
      name,
      description: name,
      schema: SCHEMAS[release.schemas[name] ?? "plain"],
      annotations: { read: { readOnly: true }, nest: { [nesting]: true } }[name],
      async execute({ id }, ctx) {
        log.ran.push({ name, id });
        return `${id} = ${name === "nest" ? await runNested(ctx, helper, id) : "done"}`;
      },
    }),
  );
  const agentOf = (name, script) =>
    Agent({ name, prompt: "Work.", provider: providerOf(name, script), tools })(class {});
  const helper = { name: "Helper", agent: agentOf("Helper", nestedScript) };

  function stepOf({ kind, script, scripts, atOnce, keyed }, index) {
    const name = `Agent${index}`;
    if (kind === "parallel") return parallel(scripts.map((one, branch) => agentOf(`${name}_${branch}`, one)));
    const agent = agentOf(name, script);
    if (kind === "agent") return agent;
    return async function fanOut(ctx) {
      const runTopic = async (topic, at) => {
        for (let n = release.delays[at]; n > 0; n--) await tick();
        log.nested[`${name}(${topic})`] = await runNested(ctx, { name, agent }, topic, keyed ? topic : undefined);
      };
      if (atOnce) await Promise.all(release.topics.map(runTopic));
      else for (const [at, topic] of release.topics.entries()) await runTopic(topic, at);
    };
  }

  const given = {
    rules: {
      ask: release.ask.map((name) => ({ tool: name, when: ({ run }) => run.data?.role === "intern" })),
      deny: release.deny,
      approve: approve ?? journal.approver,
      onDecision: ({ decision, args }) => decision === "deny" && log.denied.add(args.id),
    },
    spare: providerOf("Spare", []),
    concurrency: 2,
    timeouts: { chatMs: 60_000, toolMs: 60_000 },
    cacheStore,
  };
  const app = Thena.create(Workflow({ name: "Desk", steps: steps.map(stepOf) })(class {}));
  if (journal) await app.use(journal);
  await app.use({
    name: "witness",
    async validateCall(inv, next) {
      const validation = await next();
      if (validation.output) for (const ids of [log.invalid, log.denied]) ids.add(inv.arguments.id);
      return validation;
    },
  });
  for (const [name, make] of Object.entries(PLUGINS)) if (release.plugins.includes(name)) await app.use(make(given));
  return app;
}

/** Deploys a release, runs it once and disposes of it. Gives `{ result }` or `{ error }`. */
export async function runOnce(program, release, { signal, ...parts }) {
  const app = await deploy(program, release, parts);
  const { log } = parts;
  log.nested = {};
  try {
    const handle = app.run({ runId: "run", prompt: "Go.", data: release.data, signal });
    const output = await handle;
    const answers = handle.state.history.filter(({ role }) => role === "assistant").map(({ content }) => content);
    return { result: { output, answers, nested: log.nested } };
  } catch (error) {
    return { error };
  } finally {
    await app.dispose();
  }
}

/** Deploys a release and asks `check()` about it. `log` has what ran meanwhile. */
export async function checkOnce(program, release, journal) {
  const log = newLog();
  await using app = await deploy(program, release, { log, journal });
  return { ...(await journal.check(app, { data: () => release.data })), log };
}

/** Runs the last release's topics with no journal and no pause. It refuses the calls that were refused, denied or lost. */
export async function unbroken(program, { release, log, said }) {
  const hasRun = (id) => log.ran.some((call) => call.id === id);
  const approve = ({ args: { id } }) =>
    said.get(id) !== "no" && !log.unknown.has(id) && (hasRun(id) || !log.denied.has(id));
  const askingAlways = { ...FIRST_RELEASE, ask: ["*"], topics: release.topics };
  const { result, error } = await runOnce(program, askingAlways, { log: newLog(), approve });
  return result ?? error;
}
