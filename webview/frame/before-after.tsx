import { useLayoutEffect } from 'preact/hooks';
import { Actions, Button } from '../controls/buttons';
import { formatCountOf } from '../format';
import type { Model } from '../model/model';
import type { Look } from '../scene/surface';
import type { Pane } from '../scene/viewport';
import { activeViewId } from '../state/active-view';
import { keepResult } from '../state/document';
import { previewed, saveResult } from '../state/saving';
import { useShortcuts } from '../state/shortcuts';
import type { Derived } from '../state/work';

const paneOf = (label: string, look: Look | undefined): Pane => ({
  label,
  detail: look && formatCountOf(look.model.info.triangles, 'triangle'),
  surfaces: look ? [look] : [],
});

/** Two panes with one camera. The second stays empty until there is a result. */
export function beforeAndAfter(
  before: Look,
  after: (Omit<Look, 'model'> & { model: Model | undefined }) | undefined,
): Pane[] {
  return [paneOf('Before', before), paneOf('After', after?.model && { ...after, model: after.model })];
}

/** Makes `result` what Save Result As saves, for as long as the view shows it. */
export function usePreviewed(result: Derived | undefined): void {
  useLayoutEffect(() => {
    previewed.value = result ?? null;
    return () => void (previewed.value = null);
  }, [result]);
}

/** Keep and Save, for a view that previews a new mesh. `ready` says that it matches the controls. */
export function ResultActions({ result, ready }: { result: Derived | undefined; ready: boolean }) {
  const keep = () => {
    if (!result || !ready) return;
    activeViewId.value = 'shaded';
    keepResult(result);
  };
  useShortcuts([{ keys: ['k'], label: 'Keep the result', run: keep }]);
  return (
    <Actions>
      <Button primary disabled={!result} onClick={saveResult} tip="Write the result to a new file">
        Save Result As…
      </Button>
      <Button
        disabled={!result || !ready}
        onClick={keep}
        tip="Go on working with the result in every view. The file is not changed."
      >
        Keep
      </Button>
    </Actions>
  );
}
