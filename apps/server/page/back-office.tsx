import { useState } from "react";
import useSWR from "swr";
import type { Office } from "../src/desk/routes.js";
import logo from "./logo.svg";
import { type Answer, RecordCard, RequestCard, type Shown } from "./refund-cards.js";
import { useHash } from "./use-hash.js";

const PAGE = 20;

async function call(key: string, path: string, answer?: Answer): Promise<Response> {
  const response = await fetch(`/api/refunds${path}`, {
    method: answer ? "POST" : "GET",
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(answer),
  }).catch(() => undefined);
  if (!response || response.status >= 500) throw new Error("The server cannot be reached just now.");
  if (response.ok) return response;
  if (response.status === 409) throw new Error("That request had already been answered or withdrawn.");
  throw new Error("This page needs the staff key. Open the back-office link that the server printed.");
}

/** Updates each card in its place, and adds new ones at the end. If one left, the next would slide under the pointer. */
function merge(cards: Shown[], { refunds }: Office): Shown[] {
  const merged = new Map<string, Shown>();
  for (const card of cards) merged.set(card.id, card.outcome === "waiting" ? { ...card, outcome: "closed" } : card);
  for (const refund of refunds)
    if (refund.outcome === "waiting" || merged.has(refund.id)) merged.set(refund.id, refund);
  return [...merged.values()];
}

/** The staff's page. Their key follows the "#" in its address. */
export function BackOffice() {
  const key = useHash();
  const [limit, setLimit] = useState(PAGE);
  const [cards, setCards] = useState<Shown[]>([]);
  const [problem, setProblem] = useState("");
  const { data, error, mutate } = useSWR(
    [key, limit],
    async (): Promise<Office> => (await call(key, `?limit=${limit}`)).json(),
    {
      refreshInterval: 1000,
      keepPreviousData: true,
      onSuccess: (office) => setCards((shown) => merge(shown, office)),
    },
  );
  const waiting = cards.filter(({ outcome }) => outcome === "waiting");
  const records = data?.refunds.filter(({ outcome }) => outcome !== "waiting");

  async function answer(id: string, given: Answer) {
    setProblem("");
    await call(key, `/${encodeURIComponent(id)}`, given).catch((failure) =>
      setProblem(`Your answer was not taken. ${failure.message}`),
    );
    await mutate();
  }

  return (
    <>
      <title>Back office</title>
      <header className="bar">
        <h1 className="brand">
          <img src={logo} alt="" /> Back office
        </h1>
        {data && <span className="badge">Signed in as {data.staff}</span>}
      </header>
      <main className="office">
        {(error || problem) && (
          <p role="alert" className="card error">
            {error?.message ?? problem}
          </p>
        )}
        <header>
          <h2>Refunds to review</h2>
          <button type="button" aria-disabled={waiting.length === cards.length} onClick={() => setCards(waiting)}>
            Clear settled
          </button>
        </header>
        {data && cards.length === 0 && <p className="card notice">No refunds are waiting.</p>}
        {cards.map((refund) => (
          <RequestCard key={refund.id} refund={refund} onAnswer={(given) => answer(refund.id, given)} />
        ))}
        <header>
          <h2>Record</h2>
        </header>
        {records?.length === 0 && <p className="card notice">Each decision will be kept here.</p>}
        {records?.map((refund) => (
          <RecordCard key={refund.id} refund={refund} />
        ))}
        {data?.hasOlder && (
          <button type="button" className="quiet" onClick={() => setLimit(limit + PAGE)}>
            Show older
          </button>
        )}
      </main>
    </>
  );
}
