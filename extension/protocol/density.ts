// A density as users write it: `1.24g/cm3`, or `1.24` for each cubic unit of the mesh.
import { noUnit } from './length';
import { UNIT_SPELLINGS, type UnitName, unitNamed, UNITS, unitScale } from './units';

export interface Density {
  value: number;
  units?: { mass: string; length: UnitName };
}

const PATTERN = /^(.*?) *(?:(g|kg|lb) *\/ *([^ ^]+?)\^?[3³])?$/;

export function parseDensity(written: string): Density | undefined {
  const [, number, mass, spelling] = PATTERN.exec(written.trim()) ?? [];
  const [value, length] = [Number(number), UNIT_SPELLINGS.get(spelling)];
  if (!(value > 0 && Number.isFinite(value))) return undefined;
  return mass ? length && { value, units: { mass, length } } : { value };
}

/** The mass of one cubic unit of a mesh, and the unit of that mass if the density names one. */
export function resolveDensity(written: string | number, meshUnit: string | null) {
  const { value, units } = parseDensity(`${written}`)!;
  if (!units) return { density: value, massUnit: null };
  const own = unitNamed(meshUnit);
  if (!own) throw noUnit(`a density of ${written} gives it no mass`);
  return { density: value * unitScale(own, UNITS[units.length]) ** 3, massUnit: units.mass };
}
