// Helper parts as the panel draws them.
import { type Bounds, boundsAround, type Vec3 } from '../../../protocol/mesh';
import type { Highlight } from '../../../protocol/operations/inspect';
import { flatten, type Geometry, type Placement } from '../scene';

/** Of all the helpers together. Past this, an even sample of each is drawn. */
const MOST_TRIANGLES = 300_000;
/** Of 30 degrees, which outlines a box, and the rims of a cylinder but not its facets. */
const SHARP_COSINE = Math.cos(Math.PI / 6);

const placed = ({ geometry, transform }: Placement): Geometry =>
  flatten([{ geometry: { ...geometry, attributes: [] }, transform, part: 0 }]);

export const boundsOf = (placement: Placement): Bounds => boundsAround([placed(placement).positions]);

/** `triangles` has nine values for each. */
function normalOf(triangles: Float32Array, face: number): number[] {
  const [u, v] = [3, 6].map((corner) =>
    [0, 1, 2].map((k) => triangles[9 * face + corner + k] - triangles[9 * face + k]),
  );
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const length = Math.hypot(...normal);
  return normal.map((value) => value / length);
}

function sharpEdges(triangles: Float32Array, corners: Uint32Array, vertices: number): Float32Array {
  const next = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);
  const cornerOfEdge = new Map<number, number>();
  const lines: number[] = [];
  corners.forEach((from, corner) => {
    const to = corners[next(corner)];
    const twin = cornerOfEdge.get(to * vertices + from);
    if (twin === undefined) return void cornerOfEdge.set(from * vertices + to, corner);
    const [a, b] = [corner, twin].map((own) => normalOf(triangles, Math.floor(own / 3)));
    if (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] < SHARP_COSINE)
      for (const end of [corner, next(corner)]) lines.push(...triangles.subarray(3 * end, 3 * end + 3));
  });
  return Float32Array.from(lines);
}

export function shapesOf(placements: Placement[]): Highlight[] {
  const total = placements.reduce((sum, { geometry }) => sum + geometry.corners.length / 3, 0);
  const stride = Math.max(1, Math.ceil(total / MOST_TRIANGLES));
  return placements.map((placement) => {
    const { positions, corners: all } = placed(placement);
    const corners = all.filter((_, corner) => Math.floor(corner / 3) % stride === 0);
    const origin: Vec3 = [positions[0], positions[1], positions[2]];
    const triangles = new Float32Array(3 * corners.length).map(
      (_, at) => positions[3 * corners[Math.floor(at / 3)] + (at % 3)] - origin[at % 3],
    );
    const lines = sharpEdges(triangles, corners, positions.length / 3);
    return { origin, triangles, lines, points: new Float32Array(), complete: stride === 1 };
  });
}
