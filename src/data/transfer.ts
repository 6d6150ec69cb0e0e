/** The buffers under every typed array in some plain data, each once, for a transfer list. */
export function buffersIn(data: unknown): ArrayBuffer[] {
  const found = new Set<ArrayBuffer>();
  const visit = (value: unknown): void => {
    if (ArrayBuffer.isView(value)) {
      if (value.buffer instanceof ArrayBuffer) found.add(value.buffer);
    } else if (typeof value === "object" && value !== null) Object.values(value).forEach(visit);
  };
  visit(data);
  return [...found];
}

/** A deep copy of plain data. Unlike a structured clone, it takes only each view's own part of a larger buffer. */
export function copyOf<T>(data: T): T {
  if (data instanceof Uint8Array) return new Uint8Array(data) as T; // A small Buffer's copy would lie in a shared pool.
  if (ArrayBuffer.isView(data)) return Object.getPrototypeOf(Uint8Array).prototype.slice.call(data);
  if (Array.isArray(data)) return data.map(copyOf) as T;
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, copyOf(value)])) as T;
}

/** Frees an array's whole buffer now, and not when the collector gets to it, which on a quiet thread may be never. */
export function free({ buffer }: ArrayBufferView): void {
  (buffer as ArrayBuffer).transfer(0);
}
