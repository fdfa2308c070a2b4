// A loose face has the side that its surface happens to have. Faces that were sewn together must agree on one.
import { next, type Patchwork } from './sew';

/** For each face, its neighbours, and whether the two run the same way along their common edge. */
function neighboursOf({ positions, corners, labels }: Patchwork): Map<number, Map<number, boolean>> {
  const neighbours = new Map(labels.map((face) => [face, new Map<number, boolean>()]));
  const edges = new Map<number, number[]>();
  corners.forEach((from, corner) => {
    const to = corners[next(corner)];
    const key = Math.min(from, to) * positions.length + Math.max(from, to);
    if (!edges.get(key)?.push(corner)) edges.set(key, [corner]);
  });
  for (const pair of edges.values()) {
    if (pair.length !== 2) continue;
    const [a, b] = pair.map((corner) => labels[Math.floor(corner / 3)]);
    const clash = corners[pair[0]] === corners[pair[1]];
    neighbours.get(a)!.set(b, clash);
    neighbours.get(b)!.set(a, clash);
  }
  return neighbours;
}

/** Labels are faces. A shell whose faces agree is left as it is, since it may be a cavity. Any other faces outward. */
export function orient(surface: Patchwork): Patchwork {
  const { positions, corners, labels } = surface;
  const neighbours = neighboursOf(surface);
  const sides = new Map<
    number,
    { isTurned: boolean; shell: { clashes: boolean; volume: number; origin?: number } }
  >();
  for (const first of neighbours.keys()) {
    if (sides.has(first)) continue;
    const shell = { clashes: false, volume: 0 };
    sides.set(first, { isTurned: false, shell });
    const reached = [first];
    for (const face of reached) {
      for (const [other, clash] of neighbours.get(face)!) {
        if (sides.has(other)) continue;
        shell.clashes ||= clash;
        sides.set(other, { isTurned: sides.get(face)!.isTurned !== clash, shell });
        reached.push(other);
      }
    }
  }
  const triangles = labels.map((face, k) => ({
    ...sides.get(face)!,
    vertices: corners.slice(3 * k, 3 * k + 3),
  }));
  for (const { isTurned, shell, vertices } of triangles) {
    const origin = (shell.origin ??= vertices[0]);
    const [a, b, c] = vertices.map((v) =>
      [0, 1, 2].map((axis) => positions[3 * v + axis] - positions[3 * origin + axis]),
    );
    const volume = a.reduce(
      (sum, value, k) => sum + value * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]),
      0,
    );
    shell.volume += isTurned ? -volume : volume;
  }
  return {
    ...surface,
    corners: triangles.flatMap(({ isTurned, shell, vertices }) =>
      isTurned === (shell.clashes && shell.volume < 0) ? vertices : vertices.reverse(),
    ),
  };
}
