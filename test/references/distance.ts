// Surface distances in plain double precision, by random samples and a tree of spheres.
import type { Shape } from '../support/shapes';
import { add, cross, dot, length, type Point, scale, seededRandom, subtract } from '../support/vectors';

type Corners = Point[];

const cornersOf = ({ points, faces }: Shape): Corners[] => faces.map((face) => face.map((v) => points[v]));
const areaOf = ([a, b, c]: Corners) => length(cross(subtract(b, a), subtract(c, a))) / 2;
const gap = (a: Point, b: Point) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

function shareAlong(point: Point, a: Point, b: Point) {
  const along = subtract(b, a);
  return Math.min(Math.max(dot(subtract(point, a), along) / dot(along, along) || 0, 0), 1);
}

/** The corners' weights at the triangle's nearest point, and how far that is. */
function toTriangle(point: Point, [a, b, c]: Corners) {
  const [u, v, w] = [subtract(b, a), subtract(c, a), subtract(point, a)];
  const at = (s: number, t: number) => ({
    distance: gap(w, add(scale(u, s), scale(v, t))),
    weights: [1 - s - t, s, t] as Point,
  });
  const normal = cross(u, v);
  const squared = dot(normal, normal);
  const [s, t] = [dot(cross(w, v), normal) / squared, dot(cross(u, w), normal) / squared];
  if (s > 0 && t > 0 && s + t < 1) return at(s, t);
  const far = shareAlong(point, b, c);
  const onSides = [at(shareAlong(point, a, b), 0), at(0, shareAlong(point, a, c)), at(1 - far, far)];
  return onSides.reduce((best, next) => (next.distance < best.distance ? next : best));
}

interface Ball {
  centre: Point;
  radius: number;
  triangle?: Corners;
  halves?: Ball[];
}

function ballAround(triangles: Corners[]): Ball {
  const low: Point = [Infinity, Infinity, Infinity];
  const high: Point = [-Infinity, -Infinity, -Infinity];
  for (const triangle of triangles) {
    for (const point of triangle) {
      for (let axis = 0; axis < 3; axis++) {
        low[axis] = Math.min(low[axis], point[axis]);
        high[axis] = Math.max(high[axis], point[axis]);
      }
    }
  }
  const ball = { centre: scale(add(low, high), 0.5), radius: gap(low, high) / 2 };
  if (triangles.length === 1) return { ...ball, triangle: triangles[0] };
  const size = subtract(high, low);
  const axis = size.indexOf(Math.max(...size));
  const place = ([a, b, c]: Corners) => a[axis] + b[axis] + c[axis];
  triangles.sort((a, b) => place(a) - place(b));
  const half = triangles.length >> 1;
  return { ...ball, halves: [triangles.slice(0, half), triangles.slice(half)].map(ballAround) };
}

/** Finds the nearest place on a shape of triangles to any point. */
export function nearestOn(shape: Shape) {
  const faceOf = new Map(cornersOf(shape).map((triangle, face) => [triangle, face]));
  const root = ballAround([...faceOf.keys()]);
  return (point: Point) => {
    let best = { distance: Infinity, face: -1, weights: point };
    const search = ({ triangle, halves }: Ball) => {
      if (triangle) {
        const found = toTriangle(point, triangle);
        if (found.distance < best.distance) best = { ...found, face: faceOf.get(triangle)! };
        return;
      }
      let [near, far] = halves!;
      let [toNear, toFar] = [gap(point, near.centre), gap(point, far.centre)];
      if (toFar < toNear) [near, far, toNear, toFar] = [far, near, toFar, toNear];
      if (toNear - near.radius < best.distance) search(near);
      if (toFar - far.radius < best.distance) search(far);
    };
    search(root);
    return best;
  };
}

export function distanceTo(shape: Shape) {
  const nearest = nearestOn(shape);
  return (point: Point) => nearest(point).distance;
}

/** About `count`, uniform by area. */
export function samplesOn(shape: Shape, count: number) {
  const random = seededRandom(count);
  const triangles = cornersOf(shape);
  const total = triangles.reduce((sum, triangle) => sum + areaOf(triangle), 0);
  const samples: { point: Point; face: number; weights: Point }[] = [];
  let due = random();
  for (const [face, [a, b, c]] of triangles.entries()) {
    for (due += (count * areaOf([a, b, c])) / total; due >= 1; due--) {
      let [s, t] = [random(), random()];
      if (s + t > 1) [s, t] = [1 - s, 1 - t];
      const point = add(a, add(scale(subtract(b, a), s), scale(subtract(c, a), t)));
      samples.push({ point, face, weights: [1 - s - t, s, t] });
    }
  }
  return samples;
}

/** The maximum also takes in the vertices and the middles of the edges. */
export function oneWayDistance(from: Shape, to: Shape, count: number) {
  const distance = distanceTo(to);
  const distances = samplesOn(from, count).map(({ point }) => distance(point));
  const average = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const vertices = [...new Set(from.faces.flat())].map((vertex) => from.points[vertex]);
  const edges = from.faces.length > count ? [] : cornersOf(from);
  const middles = edges.flatMap((corners) => corners.map((a, k) => scale(add(a, corners[(k + 1) % 3]), 0.5)));
  return {
    rms: Math.sqrt(average(distances.map((value) => value * value))),
    mean: average(distances),
    max: distances.concat(vertices.concat(middles).map(distance)).reduce((a, b) => Math.max(a, b)),
  };
}

/** With `count` samples on each. */
export function twoWayDistance(a: Shape, b: Shape, count = 10_000) {
  const [there, back] = [oneWayDistance(a, b, count), oneWayDistance(b, a, count)];
  return {
    rms: Math.hypot(there.rms, back.rms) / Math.SQRT2,
    mean: (there.mean + back.mean) / 2,
    max: Math.max(there.max, back.max),
  };
}

export const surfaceArea = (shape: Shape) => cornersOf(shape).reduce((sum, face) => sum + areaOf(face), 0);
