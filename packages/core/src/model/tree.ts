/**
 * A place in a tree whose branches come and go. They are linked to each other, as a `Set` of them would be the
 * dearest part of opening and ending a call.
 */
export class Tree<T extends Tree<T>> {
  #youngest: T | undefined;
  #older: T | undefined;
  #younger: T | undefined;

  protected attach(child: T): void {
    child.#older = this.#youngest;
    if (this.#youngest) this.#youngest.#younger = child;
    this.#youngest = child;
  }

  protected detach(child: T): void {
    if (child.#older) child.#older.#younger = child.#younger;
    if (child.#younger) child.#younger.#older = child.#older;
    else this.#youngest = child.#older;
    child.#older = child.#younger = undefined;
  }

  protected get hasChildren(): boolean {
    return this.#youngest !== undefined;
  }

  /** As they are now, the oldest first. */
  protected children(): T[] {
    const children: T[] = [];
    for (let child = this.#youngest; child; child = child.#older) children.push(child);
    return children.reverse();
  }
}
