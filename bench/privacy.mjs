// What privacy costs, and what it finds. Build first.
//   node bench/privacy.mjs [megabytes] [text…]   the CPU time of a run, and its longest hold of the event loop
//   CUT=1 node bench/privacy.mjs                 the same with contextWindow, which cuts the text
//   node bench/privacy.mjs <file.jsonl>          precision and recall; a line is { text, spans: [kind, start, end][] }
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { agent, contextWindow, Thena } from "../packages/core/dist/index.js";
import { privacy } from "../packages/privacy/dist/index.js";

const KINDS = ["email", "phone", "card", "iban", "ip"];
const noise = (i, encoding) => createHash("sha256").update(String(i)).digest(encoding);
const digits = (i, count) =>
  String(Math.floor(Math.sin(i + 1) ** 2 * 1e15))
    .padStart(15, "7")
    .slice(-count);

const TEXTS = {
  prose: (i) => `Order ${i} left the depot on time. ${i % 50 ? "" : `Ask user${i}@example.com or +1 415 555 2671. `}`,
  "plain-prose": () => "The parcel left the depot on time, and the driver expects to be there before noon. ",
  decimals: (i) => `0.${digits(i, 4)} `,
  dashes: (i) => `${digits(i, 3)}-${digits(i + 1, 4)}${i % 3 ? "-" : " "}`,
  digits: (i) => `${digits(i, 1)} `,
  groups: (i) => `${digits(i, 4)} `,
  "at-signs": () => "a.a.a.a@a-a.",
  colons: () => "a:1.1:",
  hex: (i) => `${noise(i, "hex")}\n`,
  base64: (i) => noise(i, "base64"),
  "arabic-digits": (i) => `${digits(i, 4).replace(/\d/g, (digit) => String.fromCharCode(0x660 + Number(digit)))} `,
  "near-phones": (i) => `+999 015 555 ${digits(i, 4)} `,
  csv: (i) =>
    i
      ? `${i},Ann Lee,ann${i}@example.com,415${digits(i, 7)},2024-03-15,${digits(i, 3)}.50\n`
      : "id,name,email,phone,day,sum\n",
  "short-rows": (i) => (i ? `${i % 10}\n` : "phone\n"),
  "phone-words": (i) => `phone,${digits(i, 7)},tel\n`,
  "only-phones": (i) => `+1 415 ${digits(i, 7)}, `,
  "only-emails": (i) => `${i.toString(36)}@a.io `,
};

async function measure(piece, megabytes) {
  const pieces = [];
  for (let i = 0, size = 0; size < megabytes * 1e6; i++) size += pieces[pieces.push(piece(i)) - 1].length;
  const history = [
    { role: "user", content: "Read it." },
    { role: "assistant", content: "", toolCalls: [{ id: "1", name: "read", arguments: {} }] },
    { role: "tool", content: pieces.splice(0).join(""), toolCallId: "1", toolName: "read" },
  ];
  const provider = {
    name: "bench",
    model: "bench",
    chat: async () => ({ assistant: { role: "assistant", content: "Done." } }),
  };
  const app = Thena.create(agent({ name: "Reader", provider, prompt: "Read." }));
  // A result that is cut is the dearer case, as the plugin then also looks for pieces of values.
  if (process.env.CUT) await app.use(contextWindow({ maxCharsPerTool: 20_000 }));
  await app.use(privacy({ secret: "bench" }));

  let [last, hold] = [performance.now(), 0];
  const tick = () => {
    hold = Math.max(hold, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  const start = process.cpuUsage();
  await app.run({ prompt: "Go.", state: { history } });
  const { user, system } = process.cpuUsage(start);
  tick();
  clearInterval(timer);
  await app.dispose();
  return { cost: (user + system) / 1000 / megabytes, hold };
}

async function speed(megabytes, names) {
  const rows = {};
  let prose;
  for (const name of new Set(["prose", ...(names.length ? names : Object.keys(TEXTS))])) {
    await measure(TEXTS[name], 0.2);
    const { cost, hold } = await measure(TEXTS[name], megabytes);
    prose ??= cost;
    rows[name] = {
      "ms a MB": Math.round(cost),
      "times prose": +(cost / prose).toFixed(1),
      "longest hold, ms": Math.round(hold),
    };
  }
  console.table(rows);
}

/** Where `redact` has put placeholders. The text between them shows where each value was. */
function maskedIn(text, redacted) {
  const kept = redacted.split(/<\w+:[\da-f]{12}>/).map((piece) => piece.replace(/\W/g, "\\$&"));
  return new RegExp(`^${kept.join("(.+?)")}$`, "ds").exec(text).indices.slice(1);
}

function accuracy(file) {
  const { redact } = privacy({ secret: "bench" });
  const lines = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const share = (list) => {
    const right = list.filter(Boolean).length;
    return `${((100 * right) / list.length).toFixed(1)}% (${right} of ${list.length})`;
  };
  function score(examples, kinds = KINDS) {
    const [covered, right] = [[], []];
    for (const { text, spans } of examples) {
      const masked = maskedIn(text, redact(text));
      for (const [kind, start, end] of spans) {
        if (kinds.includes(kind)) covered.push(masked.some(([from, to]) => from <= start && end <= to));
      }
      for (const [from, to] of masked) {
        right.push(spans.some(([kind, start, end]) => KINDS.includes(kind) && from < end && start < to));
      }
    }
    return { "wholly masked": share(covered), ...(kinds === KINDS && { precision: share(right) }) };
  }
  console.table({
    all: score(lines),
    "lines 1, 3, 5…": score(lines.filter((_, index) => index % 2 === 0)),
    "lines 2, 4, 6…": score(lines.filter((_, index) => index % 2 === 1)),
    ...Object.fromEntries(KINDS.map((kind) => [kind, score(lines, [kind])])),
  });
}

const [first = "1", ...names] = process.argv.slice(2);
if (Number(first)) await speed(Number(first), names);
else accuracy(first);
