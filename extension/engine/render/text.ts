import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rgba } from '../../protocol/palette';
import { distFolder } from '../load-addon';
import type { Canvas, Point } from './canvas';

/** The build writes it, with scripts/lib/typeface.ts. A polygon is x and y by turns, downward from the baseline. */
export interface Typeface {
  em: number;
  glyphs: Record<string, { advance: number; polygons: number[][] }>;
}

let loaded: Typeface | undefined;
const typeface = () =>
  (loaded ??= JSON.parse(readFileSync(join(distFolder, 'typeface.json'), 'utf8')) as Typeface);

const glyphsOf = (text: string) =>
  [...text].map((letter) => typeface().glyphs[letter] ?? typeface().glyphs['?']);

/** Half of a capital's height, in ems. */
const MIDDLE = 0.36;

export const widthOf = (text: string, size: number): number =>
  (glyphsOf(text).reduce((sum, { advance }) => sum + advance, 0) * size) / typeface().em;

/** One line, from `left`, with its capitals centred on `middle`. */
export function drawText(
  canvas: Canvas,
  text: string,
  [left, middle]: Point,
  size: number,
  color: Rgba,
): void {
  const [scale, baseline] = [size / typeface().em, Math.round(middle + MIDDLE * size)];
  for (const { advance, polygons } of glyphsOf(text)) {
    const placed = (polygon: number[]) =>
      Array.from({ length: polygon.length / 2 }, (_, k): Point => [
        left + scale * polygon[2 * k],
        baseline + scale * polygon[2 * k + 1],
      ]);
    canvas.fill(polygons.map(placed), color);
    left += scale * advance;
  }
}
