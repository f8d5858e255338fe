/** One tenant's orders. They are samples, kept in memory: a real service puts its database here. */
export class Shop {
  readonly orders: { id: number; item: string; refunded: boolean }[];

  constructor(tenant: string) {
    this.orders = ["mug", "lamp"].map((item, index) => ({ id: index + 1, item: `${tenant} ${item}`, refunded: false }));
  }

  refund(id: number): string {
    const order = this.orders.find((one) => one.id === id);
    if (!order) throw new Error(`There is no order ${id}.`);
    if (order.refunded) throw new Error(`Order ${id} has been refunded already.`);
    order.refunded = true;
    return `Refunded order ${id} (${order.item}).`;
  }
}
