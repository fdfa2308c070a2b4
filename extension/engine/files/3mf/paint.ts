// Slicers paint within a triangle by splitting it, again and again, and write that tree as hexadecimal digits from
// right to left. A digit's two low bits are how many sides are split. With none, its high bits are the paint, where
// 3 means that further digits tell.
import type { Attributes } from './package';

/** PrusaSlicer's, and then those of Bambu Studio and Orca. */
const PAINT = /(^|:)(mmu_segmentation|custom_supports|custom_seam|fuzzy_skin|paint_\w+)$/;

/** By the number of split sides: the children's shares of the area, in the order in which they are written. */
const SHARES = [[], [1 / 2, 1 / 2], [1 / 2, 1 / 4, 1 / 4], [1 / 4, 1 / 4, 1 / 4, 1 / 4]];

export const isPaint = (name: string) => PAINT.test(name);

const isSplit = (code: string) => (parseInt(code.slice(-1), 16) & 3) > 0;

/** The paint that covers most of a triangle, as the code of a whole one. Nothing where that is bare. */
function mainPaint(name: string, code: string): string | undefined {
  const areas = new Map<string, number>();
  const pending = [1];
  for (let at = code.length; at > 0 && pending.length > 0;) {
    const [share, end] = [pending.pop()!, at];
    const digit = parseInt(code[--at], 16);
    if (digit & 3) {
      pending.push(...SHARES[digit & 3].map((part) => part * share).reverse());
      continue;
    }
    if (digit === 12) {
      // PrusaSlicer goes past 16 paints with E and two more digits, and the others with a run of F.
      if (name.endsWith('mmu_segmentation')) at -= code[at - 1] === 'E' ? 3 : 1;
      else while (code[--at] === 'F');
    }
    const paint = code.slice(Math.max(at, 0), end);
    areas.set(paint, (areas.get(paint) ?? 0) + share);
  }
  const [main] = [...areas].reduce((most, next) => (next[1] > most[1] ? next : most), ['0', 0]);
  return main === '0' ? undefined : main;
}

/** What can go onto a triangle of another shape. It is `extras` itself where that is all of it. */
export function asWholeTriangle(extras: Attributes): Attributes {
  const split = Object.entries(extras).filter(([name, code = '']) => isPaint(name) && isSplit(code));
  if (split.length === 0) return extras;
  const whole = split.map(([name, code = '']) => [name, mainPaint(name, code.toUpperCase())] as const);
  return { ...extras, ...Object.fromEntries(whole) };
}
