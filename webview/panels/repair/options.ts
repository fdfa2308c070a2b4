import type { RepairOptions } from '../../../extension/protocol/operations/repair';
import { storedOptions } from '../../state/stored';

export const options = storedOptions('repair', {
  method: 'mend' as 'mend' | 'rebuild',
  show: 'changes' as 'changes' | 'findings' | 'nothing',
  resolution: 128,
});

/** What is left out takes the engine's default. */
export const mendOptions = storedOptions<RepairOptions>('repairSteps', {});
