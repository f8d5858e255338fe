// The model and the tool that every contender uses. Both answer at once, and count their calls.
export const ANSWER_BYTES = 400;
export const CONNECTIONS = 10;

/** Made-up words, a few of them common and most rare, so that Postgres compresses the text about as it would prose. */
function makeProse() {
  let state = 7;
  const below = (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const syllable = () => "bdfghklmnprstvw"[below(15)] + "aeiou"[below(5)];
  const words = Array.from({ length: 4096 }, () => Array.from({ length: 1 + below(4) }, syllable).join(""));
  const prose = Array.from({ length: 200_000 }, () => words[below(2 ** (1 + below(12)))]).join(" ");
  // A text has no space at either end, so that no contender can trim it.
  return (bytes) => {
    const from = below(prose.length - bytes);
    return `A${prose.slice(from, from + bytes - 2)}.`;
  };
}

export function createWork(toolRounds) {
  const prose = makeProse();
  const counts = { modelCalls: 0, toolRuns: 0, longestHistory: 0 };
  return {
    counts,
    prompt: () => prose(100),
    /** Asks for the tool until each user message has had `toolRounds` results. Gives a message in Thena's shape. */
    model(messages) {
      const [asked, results] = ["user", "tool"].map((role) => messages.filter((one) => one.role === role).length);
      counts.modelCalls++;
      counts.longestHistory = Math.max(counts.longestHistory, results);
      if (results >= asked * toolRounds) return { role: "assistant", content: prose(ANSWER_BYTES) };
      const call = { id: `call_${counts.modelCalls}`, name: "fetch_page", arguments: { page: results } };
      return { role: "assistant", content: "", toolCalls: [call] };
    },
    async tool() {
      counts.toolRuns++;
      return prose(1000);
    },
  };
}
