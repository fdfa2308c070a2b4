// Anti-aliased shapes on a picture's pixels, for what is drawn over the mesh.
import type { Rgba } from '../../protocol/palette';
import type { Pixels } from '../images';

export type Point = [x: number, y: number];

/** Rows for each row of pixels, when a polygon is filled. */
const SCAN_LINES = 5;

export class Canvas {
  constructor(readonly pixels: Pixels) {}

  /** Lays `coverage` of the colour over one pixel. */
  blend(index: number, color: Rgba, coverage: number): void {
    const { data } = this.pixels;
    const alpha = color[3] * Math.min(1, coverage);
    if (!(alpha > 0)) return;
    const kept = (data[4 * index + 3] / 255) * (1 - alpha);
    for (let k = 0; k < 3; k++)
      data[4 * index + k] = (255 * color[k] * alpha + data[4 * index + k] * kept) / (alpha + kept) + 0.5;
    data[4 * index + 3] = 255 * (alpha + kept) + 0.5;
  }

  /** With round corners of that radius. A square's, at half its side, make a disc. */
  box(left: number, top: number, width: number, height: number, color: Rgba, radius = 0): void {
    const { pixels } = this;
    for (let y = Math.max(0, Math.floor(top)); y < Math.min(pixels.height, top + height); y++) {
      for (let x = Math.max(0, Math.floor(left)); x < Math.min(pixels.width, left + width); x++) {
        const dx = Math.abs(x + 0.5 - left - width / 2) - width / 2 + radius;
        const dy = Math.abs(y + 0.5 - top - height / 2) - height / 2 + radius;
        const outside = dx > 0 && dy > 0 ? Math.hypot(dx, dy) : Math.max(dx, dy);
        this.blend(y * pixels.width + x, color, radius + 0.5 - outside);
      }
    }
  }

  /** Visits the pixels that a segment with round ends covers. `along` runs from 0 to 1. */
  trace(
    [ax, ay]: Point,
    [bx, by]: Point,
    radius: number,
    visit: (index: number, coverage: number, along: number) => void,
  ): void {
    const { width, height } = this.pixels;
    const [dx, dy, reach] = [bx - ax, by - ay, radius + 0.5];
    const within = (share: number) => Math.max(0, Math.min(1, share));
    const bottom = Math.min(height, Math.max(ay, by) + reach);
    for (let y = Math.max(0, Math.floor(Math.min(ay, by) - reach)); y < bottom; y++) {
      // Only the part of the segment that comes within reach of this row.
      const first = dy ? ax + dx * within((y + 0.5 - reach - ay) / dy) : ax;
      const last = dy ? ax + dx * within((y + 0.5 + reach - ay) / dy) : bx;
      const right = Math.min(width, Math.max(first, last) + reach);
      for (let x = Math.max(0, Math.floor(Math.min(first, last) - reach)); x < right; x++) {
        const [px, py] = [x + 0.5 - ax, y + 0.5 - ay];
        const along = within((px * dx + py * dy) / (dx * dx + dy * dy) || 0);
        const coverage = reach - Math.sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2);
        if (coverage > 0) visit(y * width + x, coverage, along);
      }
    }
  }

  line(from: Point, to: Point, radius: number, color: Rgba): void {
    this.trace(from, to, radius, (index, coverage) => this.blend(index, color, coverage));
  }

  /** Fills where the polygons wind. They should be small, as a letter's are. */
  fill(polygons: Point[][], color: Rgba): void {
    const { width, height } = this.pixels;
    const sides = polygons.flatMap((polygon) => polygon.map((point, k) => [point, polygon.at(k - 1)!]));
    const heights = sides.map(([[, y]]) => y);
    const bottom = Math.min(height, Math.max(...heights));
    for (let row = Math.max(0, Math.floor(Math.min(...heights))); row < bottom; row++) {
      const covered = new Map<number, number>();
      for (let line = 0; line < SCAN_LINES; line++) {
        const y = row + (line + 0.5) / SCAN_LINES;
        const crossings = sides
          .filter(([a, b]) => a[1] < y !== b[1] < y)
          .map(([a, b]) => ({
            x: a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]),
            turn: a[1] < y ? 1 : -1,
          }))
          .sort((a, b) => a.x - b.x);
        for (let k = 0, winding = 0; k < crossings.length; k++) {
          if ((winding += crossings[k].turn) === 0) continue;
          const [from, to] = [Math.max(0, crossings[k].x), Math.min(width, crossings[k + 1].x)];
          for (let x = Math.floor(from); x < to; x++)
            covered.set(x, (covered.get(x) ?? 0) + (Math.min(to, x + 1) - Math.max(from, x)) / SCAN_LINES);
        }
      }
      for (const [x, coverage] of covered) this.blend(row * width + x, color, coverage);
    }
  }
}
