import { type Store, update } from "@thenajs/store";

export interface Order {
  id: number;
  item: string;
  price: string;
  status: "preparing" | "shipped" | "delivered" | "cancelled" | "refunded";
}

export interface Change {
  order: number;
  status: keyof typeof NEEDS;
  /** An idempotency key. A second change with the same key does nothing. */
  key: string;
}

interface Account {
  email?: string;
  changes: Change[];
}

const SAMPLES: Order[] = [
  { id: 1041, item: "Desk lamp", price: "$64.00", status: "delivered" },
  { id: 1042, item: "Wool blanket", price: "$89.00", status: "shipped" },
  { id: 1043, item: "Stoneware mug", price: "$18.00", status: "preparing" },
];

/** The status that an order must have for each change. */
const NEEDS = { cancelled: "preparing", refunded: "delivered" } as const;

/** The same on every resume of a tool call, and different for every other call. */
export const keyOf = ({ runId, path }: { runId: string; path: string }) => `${runId} ${path}`;

/** One customer's orders: three samples, and what was done to them. A real shop puts its own tables here. */
export class Orders {
  readonly #store: Store;
  readonly #key: string;

  constructor(store: Store, customer: string) {
    this.#store = store;
    this.#key = `desk:account:${customer}`;
  }

  async list(): Promise<Order[]> {
    return ordersIn(await this.#read());
  }

  async get(id: number): Promise<Order> {
    const order = (await this.list()).find((one) => one.id === id);
    if (!order) throw new Error(`There is no order ${id}.`);
    return order;
  }

  /** Tells whether a change has been made, and if not, what stands in its way. */
  async check(change: Change) {
    return check(await this.#read(), change);
  }

  /** Checks and writes in one `update`, so of two changes that race, in any processes, only one is made. */
  async change(change: Change): Promise<Order> {
    await this.#update((account) => {
      const { isMade, obstacle } = check(account, change);
      if (obstacle) throw new Error(obstacle);
      return isMade ? account : { ...account, changes: [...account.changes, change] };
    });
    return this.get(change.order);
  }

  async setEmail(email: string): Promise<void> {
    await this.#update((account) => ({ ...account, email }));
  }

  async #read(): Promise<Account> {
    return accountIn(await this.#store.read(this.#key));
  }

  #update(edit: (account: Account) => Account) {
    return update(this.#store, this.#key, (log) => ({ head: JSON.stringify(edit(accountIn(log))) }));
  }
}

const accountIn = (log: { head: string } | undefined): Account => (log ? JSON.parse(log.head) : { changes: [] });

const ordersIn = ({ changes }: Account): Order[] =>
  SAMPLES.map((sample) => ({
    ...sample,
    status: changes.findLast(({ order }) => order === sample.id)?.status ?? sample.status,
  }));

function check(account: Account, { order, status, key }: Change): { isMade?: true; obstacle?: string } {
  if (account.changes.some((made) => made.key === key)) return { isMade: true };
  const now = ordersIn(account).find(({ id }) => id === order)?.status;
  if (!now) return { obstacle: `There is no order ${order}.` };
  if (now === status) return { obstacle: `Order ${order} has already been ${status}.` };
  if (now === NEEDS[status]) return {};
  return { obstacle: `Order ${order} is ${now}, and only an order that is ${NEEDS[status]} can be ${status}.` };
}
