import type { Dataset, DatasetFrame } from "@backlot/backlot/plugin";

/** A line for each atom that shows: the frame, the atom, the middle of its pixels, and how many they are. */
function linesOf({ frame, ids, size: [width], arrays }: DatasetFrame): string[] {
  const sums = new Map(ids.map(({ id, node }) => [id, { atom: node.name.split(" ").at(-1), x: 0, y: 0, pixels: 0 }]));
  arrays.id.forEach((id, at) => {
    const sum = sums.get(id);
    if (!sum) return;
    sum.x += at % width;
    sum.y += Math.floor(at / width);
    sum.pixels++;
  });
  return [...sums.values()].filter(({ pixels }) => pixels > 0)
    .map(({ atom, x, y, pixels }) =>
      `${frame},${atom},${(x / pixels).toFixed(1)},${(y / pixels).toFixed(1)},${pixels}\n`
    );
}

export const atomTable: Dataset = {
  file: "atoms.csv",
  when: (job) => job.atoms === true,
  passes: ["id"],
  record: linesOf,
  async *write(records: AsyncIterable<string[]>) {
    yield "frame,atom,x,y,pixels\n";
    for await (const lines of records) yield lines.join("");
  },
};
