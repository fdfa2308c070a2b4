import type { Step, StepName } from '../../extension/protocol/steps';
import { editing } from './kept-steps';
import { type Options, storedOptions } from './stored';

const drafts = storedOptions<Partial<Record<StepName, Step>>>('drafts', {});

/**
 * The step that a view's controls describe: the kept one that is being edited, else the one that was last set up
 * there. An option that is set to undefined is left out, and takes its default.
 */
export function draftOf<Name extends StepName>(operation: Name): Options<Step<Name>> {
  const edited = () => (editing.value?.step.operation === operation ? editing.value : null);
  return {
    get value() {
      return (edited()?.step ?? drafts.value[operation] ?? { operation }) as Step<Name>;
    },
    set(changes) {
      const options = Object.entries({ ...this.value, ...changes }).filter(
        ([, value]) => value !== undefined,
      );
      const step = Object.fromEntries(options) as Step;
      const edit = edited();
      if (edit) editing.value = { ...edit, step };
      else drafts.set({ [operation]: step });
    },
  };
}
