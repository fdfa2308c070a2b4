// Keeps the results in step with the list: whatever is missing after an edit, an undo or a reopening is run again.
import { computed, effect } from '@preact/signals';
import { titleOf } from '../../extension/protocol/step-words';
import { sentence } from '../format';
import { showNotice } from './activity';
import { halt, results, setResults, stepIndex, wantedIndex } from './document';
import { kept } from './kept-steps';
import { Latest } from './latest';
import { keyOf, repeat } from './results';
import { Work } from './work';

/** How many of the results, the file's own mesh among them, are still those of the list. */
const valid = computed(() => {
  const keys = kept.value.steps.map(keyOf);
  const outdated = results.value.findIndex(({ key }, index) => index > 0 && key !== keys[index - 1]);
  return outdated < 0 ? results.value.length : outdated;
});

// Computed apart, so that a change further down the list does not start the running step over.
const source = computed(() => results.value[valid.value - 1]);
const nextKey = computed(() => {
  const step = kept.value.steps[valid.value - 1];
  return step && !source.value.model.isSketch ? keyOf(step) : undefined;
});

/** Why the first step without a result is not being run. */
export const stoppage = computed(() => {
  const stop = halt.value;
  return stop && stop.source === source.value && stop.key === nextKey.value ? stop : null;
});

/** The step that the views should work on is still to come. */
export const catchingUp = computed(() => stepIndex.value < wantedIndex.value && !stoppage.value);

export const resume = () => void (halt.value = null);

const runs = new Latest(0);

export function replaySteps(): void {
  effect(() => {
    if (valid.value < results.value.length) setResults(results.value.slice(0, valid.value));
  });

  effect(() => {
    const from = source.value;
    if (!nextKey.value || stoppage.value) return;
    const { steps } = kept.peek();
    const index = valid.peek() - 1;
    runs.request(async ({ signal }) => {
      const label = `Step ${index + 1} of ${steps.length}: ${titleOf(steps[index])}`;
      const work = new Work(label, { signal, onCancel: () => runs.cancel() });
      const made = await repeat(work, from, steps[index]);
      if (!signal.aborted || work.wasCancelled) {
        if ('model' in made) setResults([...results.peek(), made]);
        else halt.value = made;
      }
      work.finish();
      work.dispose();
    });
    return () => runs.cancel();
  });

  effect(() => {
    if (!stoppage.value) return;
    const { cause } = stoppage.value;
    const index = valid.peek() - 1;
    const step = `Step ${index + 1}, ${titleOf(kept.peek().steps[index])},`;
    return showNotice({
      severity: cause ? 'warning' : 'info',
      text: cause ? sentence(`${step} failed: ${cause}`) : `${step} was cancelled. The steps are kept.`,
      action: { label: cause ? 'Try Again' : 'Resume', run: resume },
    });
  });
}
