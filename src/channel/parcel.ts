// Deno searches whatever arrives on a `node:` port for further ports, and visits each element of a typed array on the
// way: 150 ms and 40 MiB for each megabyte. It does not look into a Map.

/** A message that may hold bulk arrays, and holds no port. */
export type Parcel<Contents> = Map<"contents", Contents>;

export const wrap = <Contents>(contents: Contents): Parcel<Contents> => new Map([["contents", contents]]);

export const unwrap = <Contents>(parcel: Parcel<Contents>): Contents => parcel.get("contents")!;
