import { batch } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Actions, Button } from '../controls/buttons';
import { activeViewId } from '../state/active-view';
import { keepResult } from '../state/document';
import { editing } from '../state/kept-steps';
import type { Preview } from '../state/preview';
import { saveResult } from '../state/saving';
import { useShortcuts } from '../state/shortcuts';

const leave = () => void (activeViewId.value = 'shaded');

/** A click counts even if the button moves meanwhile, as when leaving a number box adds a warning above it. */
const holdPointer = ({ target, pointerId }: PointerEvent) =>
  (target as Element).closest('button')?.setPointerCapture(pointerId);

/**
 * Keep and Save, for a view that previews a new mesh. They stay in sight at the foot of a long panel. Both may be
 * pressed while the result is being computed, and then wait for it.
 */
export function ResultActions({ result, current, halted }: Preview) {
  const [keeping, setKeeping] = useState(false);
  useLayoutEffect(() => {
    if (halted) setKeeping(false);
    if (!keeping || !current || !result) return;
    batch(() => {
      keepResult(result);
      leave();
    });
  }, [keeping, current, halted]);
  useShortcuts([{ keys: ['k'], label: 'Keep the result', run: () => setKeeping(!halted) }]);

  const keep = (tip: string) => (
    <Button
      primary={!!editing.value}
      icon={keeping ? 'loading' : undefined}
      disabled={halted}
      onClick={() => setKeeping(true)}
      tip={tip}
    >
      Keep
    </Button>
  );
  return (
    <div class="result-actions" onPointerDown={holdPointer}>
      {editing.value ? (
        <Actions>
          {keep(`Replace step ${editing.value.index + 1}, and run those after it again`)}
          <Button onClick={leave} tip="Leave the step as it was">
            Discard Changes
          </Button>
        </Actions>
      ) : (
        <Actions>
          <Button primary disabled={halted} onClick={saveResult} tip="Write the result to a new file">
            Save Result As…
          </Button>
          {keep('Add it to the steps, and go on with the result in every view. The file is not changed.')}
        </Actions>
      )}
    </div>
  );
}
