// How long an operation takes, roughly, before it has run. `npm run bench -- auto` tests the choices that follow.
import { type MeshInfo, sidesOf } from '../protocol/mesh';

/** The parameters that change how much there is to do. */
export interface WorkParams {
  /** The operation that this one runs in turn. */
  operation?: string;
  size?: number[];
  width?: number;
  height?: number;
  points?: ArrayLike<number>;
  signedDistance?: boolean;
  resolution?: number;
  triangles?: number;
  ratio?: number;
  maxError?: number;
  edge?: number;
  distance?: number;
  wall?: number;
  cellSize?: number;
  minWall?: number;
  kind?: string;
  surface?: number;
  near?: number;
  uniform?: number;
}

export interface Subject {
  /** Of both meshes, where there are two. */
  triangles: number;
  bounds?: MeshInfo['bounds'];
}

/** What a GPU would take off the CPU, in microseconds of one core. Work that stays on the host is left out. */
export interface Work {
  /** Passes over whole arrays, which wait for memory and so gain little from many cores. */
  passes?: number;
  /** Searches of a tree, which gain from every core. */
  searches?: number;
  /** The passes that build what the mesh then keeps, such as its tree, for the next such call. */
  once?: number;
  /** Milliseconds that a GPU takes however small the mesh, in launching kernels and waiting for them. */
  latency?: number;
  /** The result's triangles, where they are not about as many as before. */
  leaves?: number;
}

/** For each triangle. */
const [WELDING, TREE, FINDINGS] = [0.05, 0.2, 0.75];
/** For each point. A grid's cells share their searches. */
const [DISTANCE_AT_POINT, DISTANCE_IN_GRID] = [2.5, 2];

/** A scan has about half the area of its box. */
function areaOf({ bounds }: Subject): number {
  const [x, y, z] = bounds ? sidesOf(bounds) : [0, 0, 0];
  return x * y + y * z + z * x;
}

const longestSideOf = ({ bounds }: Subject) => (bounds ? Math.max(...sidesOf(bounds)) : 0);

/** Contouring on a grid, which gives three triangles a cell, and then simplifying those. */
function contouring(subject: Subject, cell: number): Work {
  const contour = cell > 0 ? (3 * areaOf(subject)) / cell ** 2 : 0;
  return { passes: 2 * subject.triangles + 5 * contour, searches: 10 * contour, latency: 50 };
}

/** The cells are near to those that native/mesh/offset chooses. */
function offsetting(subject: Subject, { distance, wall, cellSize }: WorkParams): Work {
  const reach = Math.abs(distance ?? wall ?? Infinity);
  const quick = Math.min(Math.sqrt((3 * areaOf(subject)) / 400_000), reach);
  return contouring(subject, cellSize ?? Math.max(Math.min(reach / 2, longestSideOf(subject) / 64), quick));
}

function winding({ triangles }: Subject, { size, width = 0, height = 0, signedDistance }: WorkParams): Work {
  const cells = size?.reduce((a, b) => a * b, 1) ?? width * height;
  return signedDistance
    ? { once: 2 * TREE * triangles, searches: DISTANCE_IN_GRID * cells }
    : { once: 2 * WELDING * triangles, passes: 0.01 * cells };
}

const perTriangle =
  (microseconds: number, latency?: number) =>
  ({ triangles }: Subject): Work => ({ passes: microseconds * triangles, latency });

const findings = ({ triangles }: Subject): Work => ({ once: FINDINGS * triangles, latency: 3 });

const sampledDistances = ({ triangles }: Subject): Work => ({
  once: TREE * triangles,
  searches: 0.8 * triangles + 400_000,
  latency: 3,
});

const thickness = ({ triangles }: Subject): Work => ({
  once: TREE * triangles,
  searches: 3 * triangles + 300_000,
  latency: 5,
});

/** By native name. An operation that is not listed needs the mesh's tree at most. */
const WORK: Record<string, (subject: Subject, params: WorkParams) => Work> = {
  inspect: findings,
  findings,
  highlight: findings,
  selfIntersections: findings,
  transform: perTriangle(0.01),
  normals: perTriangle(0.1),
  normalLayer: perTriangle(0.1),
  enhance: perTriangle(2.1, 4),
  repair: perTriangle(0.9, 10),
  solidify: perTriangle(1.5, 15),
  boolean: perTriangle(0.7, 15),
  cut: perTriangle(1, 15),
  simplifyPrices: perTriangle(1.3, 15),
  compare: sampledDistances,
  distanceMap: sampledDistances,
  withDeviation: sampledDistances,
  errorFrom: sampledDistances,
  deviationFrom: sampledDistances,
  remeshFigures: sampledDistances,
  thicknessSpread: thickness,
  withMaps: thickness,
  windingOnGrid: winding,
  windingOnPlane: winding,
  offset: offsetting,
  hollow: offsetting,
  map: (subject, { kind }) =>
    kind === 'thickness' ? thickness(subject) : { passes: TREE * subject.triangles },
  measure: (subject, { minWall }) => ({ ...(minWall && thickness(subject)), ...findings(subject) }),
  alignment: ({ triangles }) => ({ once: TREE * triangles, searches: 200_000, latency: 15 }),
  rebuild: (subject, { resolution = 128 }) => contouring(subject, longestSideOf(subject) / resolution),
  windingCells: (subject, { resolution = 0 }) => winding(subject, { size: [resolution ** 3] }),
  windingAtPoints: ({ triangles }, { points, signedDistance }) => ({
    once: TREE * triangles,
    searches: ((points?.length ?? 0) / 3) * (signedDistance ? DISTANCE_AT_POINT : 0.3),
  }),
  sample: ({ triangles }, { surface = 0, near = 0, uniform = 0 }) => ({
    once: 2 * TREE * triangles,
    searches: 0.2 * surface + DISTANCE_AT_POINT * (near + uniform),
  }),
  renderPixels: ({ triangles }, { width = 0, height = 0 }) => ({
    once: TREE * triangles,
    searches: width * height,
  }),
  simplify: ({ triangles }, { triangles: target, ratio = 0.1, maxError }) => ({
    passes: (maxError === undefined ? 1.2 : 5) * triangles,
    searches: (maxError === undefined ? 0.5 : 5) * triangles,
    latency: maxError === undefined ? 12 : 90,
    leaves: Math.min(target ?? ratio * triangles, triangles),
  }),
  remesh(subject, { triangles, edge }) {
    const leaves = triangles ?? (edge ? (2.3 * areaOf(subject)) / edge ** 2 : subject.triangles);
    return { passes: 9 * (subject.triangles + leaves), searches: 6 * leaves, latency: 100, leaves };
  },
};

export function workOf(name: string, subject: Subject, params: WorkParams): Work {
  return WORK[params.operation ?? name]?.(subject, params) ?? { once: TREE * subject.triangles, latency: 0 };
}

/** The share of each kind of work that more cores do not shorten. */
const [SERIAL_IN_PASSES, SERIAL_IN_SEARCHES] = [0.1, 0.02];
/** An H100 does the work of about 100 cores, transfers included. Most cards are slower. */
const CORES_IN_GPU = 70;

/** The milliseconds that a started GPU saves. Below zero, the CPU is quicker. */
export function gainOf({ passes = 0, searches = 0, once = 0, latency = 0.3 }: Work, cores: number): number {
  const gain = (work: number, serial: number) => work * (serial + (1 - serial) / cores - 1 / CORES_IN_GPU);
  return (gain(passes + once, SERIAL_IN_PASSES) + gain(searches, SERIAL_IN_SEARCHES)) / 1000 - latency;
}
