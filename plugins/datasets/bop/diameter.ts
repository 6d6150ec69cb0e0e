// The greatest distance between two of many points, exactly, without trying every pair.
import { Box } from "../../../plugin.ts";

interface Cluster {
  /** Where each point's numbers begin. */
  starts: Uint32Array;
  box: Box;
  halves?: Cluster[];
}

const FEW = 16;

export function diameterOf(p: Float64Array): number {
  function clusterOf(starts: Uint32Array): Cluster {
    const box = new Box();
    for (const at of starts) box.addPoint(p[at], p[at + 1], p[at + 2]);
    return { starts, box };
  }
  function halve(cluster: Cluster): Cluster[] {
    const { starts, box: { size } } = cluster;
    const axis = size.indexOf(Math.max(...size));
    const middle = starts.length >> 1;
    if (!cluster.halves) starts.sort((a, b) => p[a + axis] - p[b + axis]);
    return cluster.halves ??= [starts.subarray(0, middle), starts.subarray(middle)].map(clusterOf);
  }
  /** No two of their points have a greater squared distance. */
  function bound({ box: a }: Cluster, { box: b }: Cluster): number {
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) sum += Math.max(a.max[axis] - b.min[axis], b.max[axis] - a.min[axis]) ** 2;
    return sum;
  }
  let best = 0;
  function search(a: Cluster, b: Cluster): void {
    if (bound(a, b) <= best) return;
    if (a.starts.length < b.starts.length) return search(b, a);
    if (a.starts.length > FEW) {
      const [low, high] = halve(a);
      const highFirst = bound(high, b) > bound(low, b);
      search(highFirst ? high : low, b);
      return search(highFirst ? low : high, b);
    }
    for (let i = 0; i < a.starts.length; i++) {
      for (let j = 0; j < b.starts.length; j++) {
        const u = a.starts[i];
        const v = b.starts[j];
        best = Math.max(best, (p[u] - p[v]) ** 2 + (p[u + 1] - p[v + 1]) ** 2 + (p[u + 2] - p[v + 2]) ** 2);
      }
    }
  }
  const all = clusterOf(new Uint32Array(p.length / 3).map((_, index) => 3 * index));
  search(all, all);
  return Math.sqrt(best);
}
