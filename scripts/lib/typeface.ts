// The letters of rendered pictures' legends, as polygons, so that the product carries no font parser.
import { readFileSync } from 'node:fs';
import { parse, type PathCommand } from 'opentype.js';
import type { Typeface } from '../../extension/engine/render/text';

export const FONT_FILE = require.resolve('@fontsource/inter/files/inter-latin-500-normal.woff');

const EM = 1000;
/** Enough for letters 80 pixels tall. */
const CURVE_STEPS = 5;
const LETTERS = `${String.fromCharCode(...Array.from({ length: 95 }, (_, i) => 32 + i))}°²³µ×−·`;

/** TrueType has only lines and quadratic curves. */
function polygonsOf(commands: PathCommand[]): number[][] {
  const polygons: number[][] = [];
  for (const command of commands) {
    if (command.type === 'Z') continue;
    if (command.type === 'M') polygons.push([]);
    const polygon = polygons.at(-1)!;
    const [x, y] = polygon.slice(-2);
    for (let step = 1; command.type === 'Q' && step < CURVE_STEPS; step++) {
      const t = step / CURVE_STEPS;
      const blend = (from: number, by: number, to: number) =>
        (1 - t) ** 2 * from + 2 * t * (1 - t) * by + t * t * to;
      polygon.push(blend(x, command.x1, command.x), blend(y, command.y1, command.y));
    }
    polygon.push(command.x, command.y);
  }
  return polygons.map((polygon) => polygon.map(Math.round));
}

export function typeface(): Typeface {
  const font = parse(Uint8Array.from(readFileSync(FONT_FILE)).buffer);
  const glyph = (letter: string, down = 0) => ({
    advance: Math.round((font.charToGlyph(letter).advanceWidth! * EM) / font.unitsPerEm),
    polygons: polygonsOf(font.charToGlyph(letter).getPath(0, down, EM).commands),
  });
  // The font's Latin subset lacks ≤ and ≥.
  const orEqual = (sign: string) => ({
    ...glyph(sign),
    polygons: [...glyph(sign, -0.1 * EM).polygons, ...glyph('−', 0.27 * EM).polygons],
  });
  const glyphs = Object.fromEntries([...LETTERS].map((letter) => [letter, glyph(letter)]));
  return { em: EM, glyphs: { ...glyphs, '≤': orEqual('<'), '≥': orEqual('>') } };
}
