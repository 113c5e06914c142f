/** The few pages of a long list that were last looked at. A missing page is fetched, and `arrived` is then called. */
export class Pages<T> {
  private readonly kept = new Map<number, T | undefined>();

  constructor(
    private readonly fetch: (page: number) => Promise<T>,
    private readonly arrived: (done: Promise<unknown>) => void,
  ) {}

  get(page: number): T | undefined {
    const known = this.kept.has(page);
    const value = this.kept.get(page);
    if (known) return value;
    this.kept.set(page, undefined);
    if (this.kept.size > 48) this.kept.delete(this.kept.keys().next().value as number);
    this.arrived(this.fetch(page).then((fetched) => this.kept.has(page) && this.kept.set(page, fetched)));
    return undefined;
  }
}
