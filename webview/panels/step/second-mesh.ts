import { useLayoutEffect } from 'preact/hooks';
import { isCancellation } from '../../../extension/protocol/errors';
import type { Step } from '../../../extension/protocol/steps';
import type { Model } from '../../model/model';
import { companion } from '../../scene/subject';
import { unitOf } from '../../state/appearance';
import { versionOf } from '../../state/results';
import { useJob } from '../../state/use-job';

/** The other mesh of a step that takes two, to draw beside the first. In another unit it would be drawn wrong. */
export function useSecondMesh(source: Model, step: Step): Model | undefined {
  const { other } = step as { other?: string };
  const { value } = useJob(
    'Reading the second mesh',
    source,
    other
      ? async (work) => {
          try {
            return await work.load((await work.call('openStepMesh', other)).mesh);
          } catch (error) {
            if (isCancellation(error)) throw error;
            return undefined; // The step fails too, and says why.
          }
        }
      : null,
    [other, other && versionOf(other)],
    // Were it to go and come back at each reload, the camera would fit it again.
    { outlastsModel: true },
  );
  const units = new Set([unitOf(source), unitOf(value)]);
  const shown = units.size === 1 || units.has(null) ? value : undefined;
  useLayoutEffect(() => void (companion.value = shown ?? null), [shown]);
  useLayoutEffect(() => () => void (companion.value = null), []);
  return shown;
}
