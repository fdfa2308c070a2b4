// A plane across an axis, as users write it: `z=40`, `z=40mm`, or `z=50%` of the way through the mesh.
import { type Length, parseLength, resolveLength } from './length';
import { AXES, type Axis, bulkOf, type Extent } from './mesh';
import { text } from './table/options';

export interface Plane {
  axis: Axis;
  at: Length;
}

export function parsePlane(written: string): Plane | undefined {
  const [, axis, at = ''] = /^ *([xyz]) *= *(.*)$/i.exec(written) ?? [];
  return Number.isFinite(parseLength(at)?.value) ? { axis: axis.toLowerCase() as Axis, at } : undefined;
}

export const planeOption = () => text('a plane such as z=40, z=40mm or z=50%', parsePlane);

/** Its coordinate along its axis, in the mesh's own unit. */
export function positionOf({ axis, at }: Plane, mesh: Extent): number {
  const { value, unit } = parseLength(at)!;
  if (unit !== '%') return resolveLength(at, mesh);
  const { min, max } = bulkOf(mesh);
  const [low, high] = [min, max].map((corner) => corner[AXES.indexOf(axis)]);
  return low * (1 - value / 100) + high * (value / 100);
}
