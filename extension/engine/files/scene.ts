// Flattens the placed geometry of a scene into one mesh.
import type { AttributeData, MeshData } from '../../protocol/mesh-data';
import { checkLimit, LIMITS } from './limits';

/** An affine map as the images of the three axes and then of the origin, which is how 3MF writes it. */
export type Transform = readonly number[];
export const IDENTITY: Transform = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

/** `inner`, and then `outer`. */
export function compose(outer: Transform, inner: Transform): Transform {
  if (outer === IDENTITY || inner === IDENTITY) return outer === IDENTITY ? inner : outer;
  return IDENTITY.map((_, at) => {
    const [row, column] = [at % 3, at - (at % 3)];
    const turned =
      outer[row] * inner[column] + outer[3 + row] * inner[column + 1] + outer[6 + row] * inner[column + 2];
    return at < 9 ? turned : turned + outer[at];
  });
}

/** An attribute is on the same domain in every geometry of a scene, and all have `faceStarts` or only triangles. */
export interface Geometry {
  positions: Float32Array | Float64Array;
  corners: Uint32Array;
  faceStarts?: Uint32Array;
  faceMaterials: Uint32Array;
  attributes: AttributeData[];
}

export interface Placement {
  geometry: Geometry;
  transform: Transform;
  part: number;
}

export type FlatScene = Geometry & Pick<MeshData, 'faceParts'>;

const isIdentity = (transform: Transform) => transform.every((value, at) => value === IDENTITY[at]);

/** The most that a length can grow: the largest singular value, by the closed form of Smith 1961. */
export function stretchOf(t: Transform): number {
  const dot = (i: number, k: number) => t[i] * t[k] + t[i + 1] * t[k + 1] + t[i + 2] * t[k + 2];
  const mean = (dot(0, 0) + dot(3, 3) + dot(6, 6)) / 3;
  const [a, b, c] = [0, 3, 6].map((axis) => dot(axis, axis) / mean - 1);
  const [d, e, f] = [dot(0, 3) / mean, dot(3, 6) / mean, dot(0, 6) / mean];
  const spread = Math.sqrt((a * a + b * b + c * c + 2 * (d * d + e * e + f * f)) / 6);
  if (!(spread > 1e-12)) return Math.sqrt(mean);
  const cosine = (a * b * c + 2 * d * e * f - a * e * e - b * f * f - c * d * d) / (2 * spread ** 3);
  return Math.sqrt(mean * (1 + 2 * spread * Math.cos(Math.acos(Math.min(Math.max(cosine, -1), 1)) / 3)));
}

/** Whether it stretches alike in every direction, as nearly as floats can say that. */
export function isSimilarity(t: Transform): boolean {
  const meanSquare = t.slice(0, 9).reduce((sum, value) => sum + value * value, 0) / 3;
  return stretchOf(t) <= (1 + 1e-5) * Math.sqrt(meanSquare);
}

/** The transposed inverse times the determinant, which still serves normals when there is no inverse. */
function cofactors([a, b, c, d, e, f, g, h, i]: Transform): Transform {
  return [
    e * i - f * h,
    f * g - d * i,
    d * h - e * g,
    h * c - i * b,
    i * a - g * c,
    g * b - h * a,
    b * f - c * e,
    c * d - a * f,
    a * e - b * d,
    0,
    0,
    0,
  ];
}

export function transformPoints(
  [a, b, c, d, e, f, g, h, i, tx, ty, tz]: Transform,
  points: Float32Array | Float64Array,
): void {
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, z] = [points[at], points[at + 1], points[at + 2]];
    points[at] = a * x + d * y + g * z + tx;
    points[at + 1] = b * x + e * y + h * z + ty;
    points[at + 2] = c * x + f * y + i * z + tz;
  }
}

export function normalise(vectors: Float32Array): void {
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2) || 1;
    for (let k = at; k < at + 3; k++) vectors[k] /= length;
  }
}

/** Reverses each face's corners after its first. */
export function turnOver(values: Uint32Array | Float32Array, width: number, faceStarts?: Uint32Array): void {
  for (let face = 0, start = 0, end; start < values.length; start = end) {
    end = width * (faceStarts?.[++face] ?? start / width + 3);
    for (let a = start + width, b = end - width; a < b; a += width, b -= width) {
      for (let k = 0; k < width; k++) [values[a + k], values[b + k]] = [values[b + k], values[a + k]];
    }
  }
}

export function checkSceneSize(vertices: number, triangles: number): void {
  checkLimit(vertices, LIMITS.sceneElements, 'vertices, counting every instance');
  checkLimit(triangles, LIMITS.sceneElements, 'triangles, counting every instance');
}

function allocate(placements: Placement[]): FlatScene {
  const total = (count: (geometry: Geometry) => number) =>
    placements.reduce((sum, { geometry }) => sum + count(geometry), 0);
  const [vertices, corners, faces] = [
    total(({ positions }) => positions.length / 3),
    total((geometry) => geometry.corners.length),
    total(({ faceMaterials }) => faceMaterials.length),
  ];
  checkSceneSize(vertices, corners - 2 * faces);

  const kinds = new Map<string, AttributeData>();
  for (const geometry of new Set(placements.map((placement) => placement.geometry))) {
    for (const attribute of geometry.attributes) kinds.set(attribute.name, attribute);
  }
  const sizeOf = ({ domain, width }: AttributeData) =>
    width * { vertex: vertices, corner: corners, face: faces }[domain];
  checkLimit(
    4 * [...kinds.values()].reduce((sum, kind) => sum + sizeOf(kind), 0),
    LIMITS.unpackedBytes,
    'bytes of attributes',
  );
  // Where some geometry lacks an attribute, white leaves its material as it is, and NaN is no value.
  const blank = ({ name }: AttributeData) =>
    name === 'color' ? 1 : name === 'normal' || name === 'uv' ? 0 : NaN;
  const single = placements.every(
    ({ geometry, transform }) => geometry.positions instanceof Float32Array && isIdentity(transform),
  );
  return {
    positions: new (single ? Float32Array : Float64Array)(3 * vertices),
    corners: new Uint32Array(corners),
    ...(placements[0]?.geometry.faceStarts && { faceStarts: new Uint32Array(faces + 1) }),
    faceMaterials: new Uint32Array(faces),
    faceParts: new Uint32Array(faces),
    attributes: [...kinds.values()].map((kind) => ({
      ...kind,
      values: new Float32Array(sizeOf(kind)).fill(blank(kind)),
    })),
  };
}

/** Transforms are applied in double precision, and one that mirrors leaves the faces pointing outward. */
export function flatten(placements: Placement[]): FlatScene {
  const scene = allocate(placements);
  const targets = new Map(scene.attributes.map(({ name, values }) => [name, values]));
  const copy = <Values extends Float32Array | Float64Array | Uint32Array>(
    target: Values,
    values: ArrayLike<number>,
    at: number,
  ) => {
    target.set(values, at);
    return target.subarray(at, at + values.length) as Values;
  };
  let vertex = 0;
  let corner = 0;
  let face = 0;
  for (const { geometry, transform, part } of placements) {
    const moved = !isIdentity(transform);
    const adjugate = cofactors(transform);
    const mirrored = transform[0] * adjugate[0] + transform[1] * adjugate[1] + transform[2] * adjugate[2] < 0;

    const positions = copy(scene.positions, geometry.positions, 3 * vertex);
    if (moved) transformPoints(transform, positions);
    const corners = copy(scene.corners, geometry.corners, corner);
    for (let at = 0; vertex > 0 && at < corners.length; at++) corners[at] += vertex;
    if (mirrored) turnOver(corners, 1, geometry.faceStarts);
    geometry.faceStarts?.forEach((start, own) => (scene.faceStarts![face + own] = corner + start));
    scene.faceMaterials.set(geometry.faceMaterials, face);
    scene.faceParts.fill(part, face, face + geometry.faceMaterials.length);

    for (const { name, domain, width, values } of geometry.attributes) {
      const placed = copy(targets.get(name)!, values, width * { vertex, corner, face }[domain]);
      if (mirrored && domain === 'corner') turnOver(placed, width, geometry.faceStarts);
      if (!moved || name !== 'normal') continue;
      transformPoints(mirrored ? adjugate.map((value) => -value) : adjugate, placed);
      normalise(placed);
    }
    vertex += positions.length / 3;
    corner += corners.length;
    face += geometry.faceMaterials.length;
  }
  return scene;
}
