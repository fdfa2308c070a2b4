// Open CASCADE gives each face of a model its own vertices. These join the faces again.

/** Triangles, each with a label that its pieces inherit. */
export interface Patchwork {
  positions: number[];
  corners: number[];
  labels: number[];
}

export const next = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** The corners at which an edge starts that only one triangle has. */
export function openEdges({ positions, corners }: Patchwork): number[] {
  const open = new Map<number, number>();
  corners.forEach((from, corner) => {
    const to = corners[next(corner)];
    const key = Math.min(from, to) * positions.length + Math.max(from, to);
    if (!open.delete(key)) open.set(key, corner);
  });
  return [...open.values()];
}

/** The vertices of open edges, sorted along a direction that no designer aligns anything with. */
function rimOf({ positions: p, corners }: Patchwork, edges: number[]) {
  const heightOf = (v: number) => 0.4243 * p[3 * v] + 0.5657 * p[3 * v + 1] + 0.7071 * p[3 * v + 2];
  const vertices = [...new Set(edges.flatMap((edge) => [corners[edge], corners[next(edge)]]))];
  vertices.sort((a, b) => heightOf(a) - heightOf(b));
  /** All that may lie within `reach` of the segment from `a` to `b`. */
  function* near(a: number, b: number, reach: number): Generator<number> {
    const [low, high] = [
      Math.min(heightOf(a), heightOf(b)) - reach,
      Math.max(heightOf(a), heightOf(b)) + reach,
    ];
    let at = 0;
    for (let end = vertices.length; at < end;) {
      const middle = (at + end) >>> 1;
      if (heightOf(vertices[middle]) < low) at = middle + 1;
      else end = middle;
    }
    for (; at < vertices.length && heightOf(vertices[at]) <= high; at++) yield vertices[at];
  }
  return { vertices, near };
}

/** How far along the line from `a` to `b` the vertex is, from 0 to 1 between them, and how far from that line. */
function project(p: number[], vertex: number, a: number, b: number) {
  const from = (v: number) => [0, 1, 2].map((axis) => p[3 * v + axis] - p[3 * a + axis]);
  const [edge, point] = [from(b), from(vertex)];
  const along =
    (edge[0] * point[0] + edge[1] * point[1] + edge[2] * point[2]) / Math.hypot(...edge) ** 2 || 0;
  return { along, distance: Math.hypot(...point.map((value, axis) => value - along * edge[axis])) };
}

/** Merges the vertices of open edges that lie within `reach`, and drops the triangles that this folds flat. */
export function weld(surface: Patchwork, reach: number): Patchwork {
  const { vertices, near } = rimOf(surface, openEdges(surface));
  const targets = new Map<number, number>();
  for (const vertex of vertices) {
    if (targets.has(vertex)) continue;
    for (const other of near(vertex, vertex, reach)) {
      if (!targets.has(other) && project(surface.positions, other, vertex, vertex).distance <= reach)
        targets.set(other, vertex);
    }
  }
  const welded: Patchwork = { positions: surface.positions, corners: [], labels: [] };
  surface.labels.forEach((label, triangle) => {
    const [a, b, c] = surface.corners.slice(3 * triangle, 3 * triangle + 3).map((v) => targets.get(v) ?? v);
    if (a === b || b === c || c === a) return;
    welded.corners.push(a, b, c);
    welded.labels.push(label);
  });
  return welded;
}

/**
 * Two faces that were tessellated apart cut their common curve at different points. Each such point is put into the
 * nearest open edge of another face within `reach`, after which both sides have the same edges. Labels are faces.
 */
export function stitch(surface: Patchwork, reach: number): Patchwork {
  const { positions, corners, labels } = surface;
  const edges = openEdges(surface);
  const { near } = rimOf(surface, edges);
  const faceOf = (edge: number) => labels[Math.floor(edge / 3)];
  const faces = new Map<number, number[]>();
  for (const edge of edges) {
    for (const end of [corners[edge], corners[next(edge)]])
      faces.set(end, [...(faces.get(end) ?? []), faceOf(edge)]);
  }

  const homes = new Map<number, { edge: number; along: number; distance: number }>();
  for (const edge of edges) {
    const [a, b] = [corners[edge], corners[next(edge)]];
    for (const vertex of near(a, b, reach)) {
      const { along, distance } = project(positions, vertex, a, b);
      if (along <= 0 || along >= 1 || distance >= (homes.get(vertex)?.distance ?? reach)) continue;
      if (!faces.get(vertex)!.includes(faceOf(edge))) homes.set(vertex, { edge, along, distance });
    }
  }
  const guests = new Map<number, number[]>();
  for (const [vertex, { edge }] of [...homes].sort(([, a], [, b]) => a.along - b.along))
    guests.set(edge, [...(guests.get(edge) ?? []), vertex]);

  const stitched: Patchwork = { positions, corners: [], labels: [] };
  /** Each side is its first vertex and then the points within it. */
  const cut = (sides: number[][], label: number): void => {
    const at = sides.findIndex((side) => side.length > 1);
    if (at < 0) {
      stitched.corners.push(...sides.flat());
      stitched.labels.push(label);
      return;
    }
    const [side, after, before] = [0, 1, 2].map((turn) => sides[(at + turn) % 3]);
    const middle = side.length >> 1;
    cut([side.slice(0, middle), [side[middle]], before], label);
    cut([side.slice(middle), after, [before[0]]], label);
  };
  labels.forEach((label, triangle) => {
    const sides = [0, 1, 2].map((k) => [corners[3 * triangle + k], ...(guests.get(3 * triangle + k) ?? [])]);
    cut(sides, label);
  });
  return stitched;
}
