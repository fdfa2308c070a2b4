// The step that a view is setting up, and its result before it is kept.
import { computed, signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import type { Step, StepName } from '../../extension/protocol/steps';
import type { Model } from '../model/model';
import { results, stepIndex } from './document';
import { derive, type Derived, keyOf } from './results';
import { useJob } from './use-job';

export interface Preview<Name extends StepName = StepName> {
  /** While a newer one is computed, the last one stays up. Once that is given up, there is none. */
  result: Derived<Name> | undefined;
  /** Whether the result is that of the present settings. Only then may it be kept or saved. */
  current: boolean;
  /** No result is on its way: the settings are incomplete, or their run was cancelled or has failed. */
  halted: boolean;
}

/** Null in a view that only looks. */
export const preview = signal<Preview | null>(null);

/** The results that lead to the one that the picture is arranged for. A preview counts if it has moved the mesh. */
export const lineage = computed(() => {
  const previewed = preview.value?.result;
  return [...results.value.slice(0, stepIndex.value + 1), ...(previewed?.moved ? [previewed] : [])];
});

/** What the camera frames, and what the verdict and the facts describe. */
export const described = computed(() => lineage.value.at(-1));

/** Runs `step` on the model whenever either changes. A slow step should not be `live`, and waits out a drag. */
export function usePreview<Name extends StepName>(
  label: string,
  model: Model,
  step: Step<Name> | null,
  { live }: { live: boolean },
): Preview<Name> {
  const job = useJob(
    label,
    model,
    step &&
      (async (work) => {
        if (!live) await work.rest();
        return derive(work, model, step);
      }),
    [step && keyOf(step)],
    live ? {} : { patienceMilliseconds: 0 },
  );
  const halted = job.halted || !step;
  const state = { result: halted ? undefined : job.value, current: job.current, halted };
  useLayoutEffect(() => void (preview.value = state as Preview), [state.result, state.current, halted]);
  useLayoutEffect(() => () => void (preview.value = null), []);
  return state;
}
