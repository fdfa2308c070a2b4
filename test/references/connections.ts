// The inspection's counts of connections, by maps and flood fills.
import type { Shape } from '../support/shapes';

/** How many groups the items fall into, where those that share a key are in one. */
function countGroups(items: string[][]): number {
  const left = new Set(items);
  let groups = 0;
  for (const start of left) {
    groups++;
    const keys = new Set(start);
    for (let before = 0; before !== left.size;) {
      before = left.size;
      for (const item of left) {
        if (!item.some((key) => keys.has(key))) continue;
        left.delete(item);
        item.forEach((key) => keys.add(key));
      }
    }
  }
  return groups;
}

export function connectionsOf({ points, faces }: Shape) {
  const triangles = faces
    .map((face) => face.map((vertex) => String(points[vertex])))
    .filter((triangle) => new Set(triangle).size === 3);
  const byEnds = new Map<string, string[][]>();
  for (const half of triangles.flatMap((t) => t.map((from, k) => [from, t[(k + 1) % 3]]))) {
    const key = [...half].sort().join(' ');
    byEnds.set(key, [...(byEnds.get(key) ?? []), half]);
  }
  const edges = [...byEnds.values()];
  const boundary = edges.filter((halves) => halves.length === 1).flat();
  const vertices = [...new Set(triangles.flat())];
  const linkOf = (vertex: string) =>
    triangles.filter((t) => t.includes(vertex)).map((t) => t.filter((other) => other !== vertex));
  return {
    vertices: vertices.length,
    edges: edges.length,
    components: countGroups(triangles),
    boundaryEdges: boundary.length,
    holes: countGroups(boundary),
    nonManifoldEdges: edges.filter((halves) => halves.length > 2).length,
    nonManifoldVertices: vertices.filter((vertex) => countGroups(linkOf(vertex)) > 1).length,
    misorientedEdges: edges.filter((halves) => halves.length === 2 && halves[0][0] === halves[1][0]).length,
  };
}
