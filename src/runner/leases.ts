// Things that are slow to make, and that tasks share.

interface Entry<Value> {
  making: Promise<Value>;
  users: number;
}

export interface Lease<Value> extends AsyncDisposable {
  value: Value;
}

/** Keeps whatever is in use, and a few that were used last. */
export class Leases<Value> implements AsyncDisposable {
  /** By key, from the one that was used longest ago. */
  readonly #entries = new Map<string, Entry<Value>>();
  readonly #spare: number;
  readonly #isSound: (value: Value) => boolean;
  readonly #close: (value: Value) => unknown;

  constructor(spare: number, isSound: (value: Value) => boolean, close: (value: Value) => unknown) {
    this.#spare = spare;
    this.#isSound = isSound;
    this.#close = close;
  }

  /** One that is no longer sound is replaced, and closed once its last user has let go. */
  async take(key: string, make: () => Promise<Value>): Promise<Lease<Value>> {
    const known = this.#entries.has(key);
    const entry = this.#entries.get(key) ?? { making: make(), users: 0 };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.users++;
    const forget = (): void => {
      if (this.#entries.get(key) === entry) this.#entries.delete(key);
    };
    const value = await entry.making.catch((error) => {
      forget();
      return Promise.reject(error);
    });
    const lease = { value, [Symbol.asyncDispose]: () => this.#release(key, entry) };
    if (!known || this.#isSound(value)) return lease;
    forget();
    await lease[Symbol.asyncDispose]();
    return await this.take(key, make);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    await Promise.all(entries.map((entry) => this.#dispose(entry)));
  }

  async #release(key: string, entry: Entry<Value>): Promise<void> {
    if (--entry.users > 0) return;
    if (this.#entries.get(key) !== entry) return await this.#dispose(entry);
    const surplus = [...this.#entries].filter(([, { users }]) => users === 0).slice(0, -this.#spare);
    for (const [key] of surplus) this.#entries.delete(key);
    await Promise.all(surplus.map(([, idle]) => this.#dispose(idle)));
  }

  async #dispose({ making }: Entry<Value>): Promise<void> {
    await making.then(this.#close, () => {});
  }
}
