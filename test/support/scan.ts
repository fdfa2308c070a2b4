// Made-up scans of a mesh, whose true pose is known.
import type { MeshId } from '../../extension/protocol/mesh';
import type { Bound } from './engine';
import { add, cross, dot, length, type Point, scale, seededRandom, subtract, unit } from './vectors';

export interface ScanOptions {
  seed: number;
  points?: number;
  /** The share of the area that is left after a plane has cut off the rest. */
  coverage?: number;
  /** The standard deviation along each axis, as a share of the diagonal. */
  noise?: number;
  /** The share of the points that lie anywhere in the model's box, grown by a tenth on each side. */
  outliers?: number;
  size?: number;
}

interface Surface {
  positions: ArrayLike<number>;
  triangles: ArrayLike<number>;
}

export const under = (matrix: number[][], point: Point) =>
  [0, 1, 2].map((row) => dot(matrix[row] as Point, point) + matrix[row][3]) as Point;

const gaussian = (random: () => number) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

const anyVector = (random: () => number): Point => [gaussian(random), gaussian(random), gaussian(random)];

/** A turn that is uniform among all turns, and a move of about `reach`. */
export function randomPose(random: () => number, reach: number, size = 1): number[][] {
  const x = unit(anyVector(random));
  const y = unit(cross(x, anyVector(random)));
  return [...[x, y, cross(x, y)].map((row) => [...scale(row, size), reach * gaussian(random)]), [0, 0, 0, 1]];
}

export class Scanner {
  readonly diagonal: number;
  private readonly low: Point = [Infinity, Infinity, Infinity];
  private readonly high: Point = [-Infinity, -Infinity, -Infinity];
  private readonly areaUpTo: Float64Array;

  static async of({ run }: Bound, mesh: MeshId) {
    return new Scanner(await run('arrays', { mesh }));
  }

  constructor(private readonly surface: Surface) {
    let area = 0;
    this.areaUpTo = Float64Array.from({ length: surface.triangles.length / 3 }, (_, triangle) => {
      const [a, b, c] = this.cornersOf(triangle);
      for (const axis of [0, 1, 2]) {
        this.low[axis] = Math.min(this.low[axis], a[axis], b[axis], c[axis]);
        this.high[axis] = Math.max(this.high[axis], a[axis], b[axis], c[axis]);
      }
      return (area += length(cross(subtract(b, a), subtract(c, a))));
    });
    this.diagonal = length(subtract(this.high, this.low));
  }

  /** `pose` is what took the points away from the model. */
  scan({ seed, points = 20_000, coverage = 0.75, noise = 0.001, outliers = 0.05, size = 1 }: ScanOptions) {
    const random = seededRandom(seed);
    const pose = randomPose(random, this.diagonal * size, size);
    const cut = unit(anyVector(random));
    const heights = Float64Array.from({ length: 4000 }, () => dot(cut, this.anyPoint(random))).sort();
    const highest = heights[Math.round(coverage * heights.length)] ?? Infinity;
    const stray = () => this.low.map((low, axis) => low + (this.high[axis] - low) * (1.2 * random() - 0.1));
    const seen = () => {
      for (;;) {
        const point = this.anyPoint(random);
        if (dot(cut, point) < highest) return add(point, scale(anyVector(random), noise * this.diagonal));
      }
    };
    const positions = new Float32Array(3 * points);
    for (let i = 0; i < points; i++)
      positions.set(under(pose, (random() < outliers ? stray() : seen()) as Point), 3 * i);
    return { arrays: { positions, corners: new Uint32Array() }, pose };
  }

  /** How far `found` leaves the worst corner of the model's box from its place, as a share of the diagonal. */
  errorOf(found: number[][], pose: number[][]): number {
    const misses = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? this.high : this.low)[axis]) as Point;
      return length(subtract(under(found, under(pose, corner)), corner));
    });
    return Math.max(...misses) / this.diagonal;
  }

  private cornersOf(triangle: number): Point[] {
    const { positions, triangles } = this.surface;
    return [0, 1, 2].map((k) => {
      const at = 3 * triangles[3 * triangle + k];
      return [positions[at], positions[at + 1], positions[at + 2]];
    });
  }

  private anyPoint(random: () => number): Point {
    const place = random() * this.areaUpTo.at(-1)!;
    let [low, high] = [0, this.areaUpTo.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.areaUpTo[middle] > place) high = middle;
      else low = middle + 1;
    }
    const [a, b, c] = this.cornersOf(low);
    const [depth, across] = [Math.sqrt(random()), random()];
    return add(a, scale(add(subtract(b, a), scale(subtract(c, b), across)), depth));
  }
}
