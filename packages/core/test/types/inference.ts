// Compiled under strict types by types.test.ts. Each @ts-expect-error is a mistake that must not compile.
import {
  Agent,
  type ChatMiddleware,
  type Context,
  contextWindow,
  loop,
  parallel,
  Thena,
  type ThenaPlugin,
  tool,
  Workflow,
} from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expectTypeOf } from "vitest";
import { z } from "zod";

const provider = scriptedProvider([]);
const schema = z.object({ env: z.enum(["dev", "live"]), count: z.string().default("1").transform(Number) });

const deploy = tool({
  name: "deploy",
  description: "",
  schema,
  execute(args, ctx) {
    expectTypeOf(args).toEqualTypeOf<{ env: "dev" | "live"; count: number }>();
    // @ts-expect-error a field that the schema does not have
    args.region;
    // @ts-expect-error a tool cannot add messages
    ctx.addMessage("hi");
    // @ts-expect-error nor write the state
    ctx.state.memory.push("hi");
  },
});
// @ts-expect-error execute disagrees with the schema
tool({ name: "t", description: "", schema, execute: (args: { env: number }) => args });

@Agent({ provider, prompt: "", tools: [deploy, (run) => (run.data.admin ? [deploy] : [])] })
class Decorated {
  calls = 0;
  afterResponse(text: string, ctx: Context<{ user: string }>) {
    return `${ctx.data.user}: ${text}`;
  }
}
@Workflow({ steps: [Decorated] })
class DecoratedFlow {}
expectTypeOf(await Thena.create(DecoratedFlow).run({ prompt: "" })).toEqualTypeOf<string>();

class WrongHook {
  beforePrompt = () => 1;
}
// @ts-expect-error a hook of the wrong shape
Agent({ provider, prompt: "" })(WrongHook);
// @ts-expect-error an unknown option
Agent({ provider, prompt: "", maxRound: 1 });

const Scorer = Agent({ provider, prompt: "", output: z.object({ score: z.number() }) })(class Scorer {});
expectTypeOf(await Thena.create(Scorer).run({ prompt: "" })).toEqualTypeOf<{ score: number }>();

const Both = Workflow({ steps: [Decorated, parallel([loop({ steps: [Scorer], until: () => true }), Decorated])] })(
  class Both {},
);
expectTypeOf(await Thena.create(Both).run({ prompt: "" })).toEqualTypeOf<[{ score: number }, string]>();

class Tally {
  total = 0;
}
const Counted = Workflow({
  state: Tally,
  steps: [async (ctx) => ctx.shared.total + (await ctx.runWorkflow(Scorer, { prompt: "" })).score],
})(class Counted {});
expectTypeOf(await Thena.create(Counted).run({ prompt: "" })).toEqualTypeOf<number>();
// @ts-expect-error a field that the state does not have
Workflow({ state: Tally, steps: [(ctx) => ctx.shared.sum] });

const app = Thena.create<{ tenant: string }>(Decorated);
await app.use({
  name: "typed",
  tool(inv, next) {
    expectTypeOf(inv.run.data).toEqualTypeOf<{ tenant: string }>();
    // @ts-expect-error a field that the app's data does not have
    inv.ctx.data.user;
    return next();
  },
});
app.run({ prompt: "", data: { tenant: "a" } });
// @ts-expect-error data is required
app.run({ prompt: "" });
// @ts-expect-error data of the wrong shape
app.run({ prompt: "", data: { tenant: 1 } });
declare const needsUser: ThenaPlugin<{ user: string }>;
// @ts-expect-error a plugin that needs other data
app.use(needsUser);
// @ts-expect-error a chat layer that forgets to return
app.use({ name: "forgets", chat: async (_inv, next) => void (await next()) });
// @ts-expect-error a plugin with no name
app.use({ onEvent() {} });

contextWindow({ maxTurns: 12 }) satisfies ChatMiddleware;
