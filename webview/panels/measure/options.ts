import { computed } from '@preact/signals';
import type { Vec3 } from '../../../extension/protocol/mesh';
import { unitNamed, UNITS, unitScale } from '../../../extension/protocol/units';
import { unit } from '../../state/appearance';
import { storedOptions } from '../../state/stored';

/** A printer's sizes are in millimetres, and a density in g/cm³, whatever the file's unit. */
export const options = storedOptions('measure', {
  bed: [220, 220, 250] as Vec3,
  /** Two lines from the usual nozzle. */
  minWall: 0.8,
  overhang: 45,
  /** PLA's. */
  density: 1.24,
  map: 'thickness' as 'thickness' | 'overhang',
});

/** Slicers take a file without a unit to be in millimetres. */
export const printUnit = computed(() => unit.value ?? 'millimeter');

export const millimetersPerUnit = computed(() => unitScale(unitNamed(printUnit.value)!, UNITS.millimeter));
