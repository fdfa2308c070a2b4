import type { RepairOptions } from '../../../extension/protocol/operations/repair';
import { REPAIR_STEPS, type RepairStep } from '../../../extension/protocol/repair-words';
import { storedOptions } from '../../state/stored';

export const options = storedOptions('repair', {
  method: 'mend' as 'mend' | 'rebuild',
  show: 'changes' as 'changes' | 'findings' | 'nothing',
  resolution: 128,
});

/** What is left out takes the engine's default. */
export const mendOptions = storedOptions<
  Partial<Record<'weldTolerance' | 'maxHoleEdges' | 'debrisSize', number>> &
    Partial<Record<RepairStep, boolean>>
>('repairSteps', {});

export function repairOptions(): RepairOptions {
  const { weldTolerance, maxHoleEdges, debrisSize, ...switches } = mendOptions.value;
  return {
    skip: REPAIR_STEPS.filter((step) => switches[step] === false),
    weldTolerance,
    maxHoleEdges,
    debrisSize,
  };
}
