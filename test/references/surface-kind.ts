// What no edge collapse may change about a shape of triangles.
import type { Shape } from '../support/shapes';

function groupCount<T>(items: Iterable<T>, links: [T, T][]) {
  const parents = new Map([...items].map((item) => [item, item]));
  const rootOf = (item: T) => {
    while (parents.get(item) !== item) {
      parents.set(item, parents.get(parents.get(item)!)!);
      item = parents.get(item)!;
    }
    return item;
  };
  for (const [a, b] of links) parents.set(rootOf(a), rootOf(b));
  return [...parents].filter(([item, parent]) => item === parent).length;
}

/** After welding equal points, and without the triangles that then repeat one. */
export function surfaceKind({ points, faces }: Shape) {
  const names = new Map<string, number>();
  const welded = points.map((point, i) => names.get(point.join()) ?? (names.set(point.join(), i), i));
  const triangles = faces
    .map((face) => face.map((v) => welded[v]))
    .filter((face) => new Set(face).size === 3);

  const uses = new Map<number, number>();
  const rims = new Map<number, [number, number][]>();
  for (const face of triangles) {
    face.forEach((a, k) => {
      const [b, c] = [face[(k + 1) % 3], face[(k + 2) % 3]];
      const edge = Math.min(a, b) * points.length + Math.max(a, b);
      uses.set(edge, (uses.get(edge) ?? 0) + 1);
      (rims.get(a) ?? rims.set(a, []).get(a)!).push([b, c]);
    });
  }
  const edgesUsed = (passes: (count: number) => boolean) =>
    [...uses]
      .filter(([, count]) => passes(count))
      .map(([edge]): [number, number] => [Math.floor(edge / points.length), edge % points.length]);
  const border = edgesUsed((count) => count === 1);
  return {
    euler: rims.size - uses.size + triangles.length,
    components: groupCount(
      rims.keys(),
      edgesUsed(() => true),
    ),
    holes: groupCount(border.flat(), border),
    nonManifoldEdges: edgesUsed((count) => count > 2).length,
    nonManifoldVertices: [...rims.values()].filter((rim) => groupCount(rim.flat(), rim) > 1).length,
    duplicates: triangles.length - new Set(triangles.map((face) => face.sort().join())).size,
  };
}
