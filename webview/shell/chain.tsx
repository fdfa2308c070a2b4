// The kept steps, each working on the result of the one before.
import { describeOptions, labelOf } from '../../extension/protocol/step-words';
import { isStepName, type Step } from '../../extension/protocol/steps';
import { Icon, IconButton } from '../controls/buttons';
import { useFit } from '../controls/use-fit';
import { capitalized, formatCountOf, sentence } from '../format';
import { results, stepIndex, wantedIndex } from '../state/document';
import { editing, editStep, goToStep, kept, redo, removeStep, undo } from '../state/kept-steps';
import { resume, stoppage } from '../state/replay';
import { useShortcuts } from '../state/shortcuts';
import { withControlKey } from './help';
import { RecipeMenu } from './recipe-menu';

type State = 'done' | 'running' | 'waiting' | 'cancelled' | 'failed';

const ICONS: Partial<Record<State, string>> = {
  running: 'loading',
  cancelled: 'debug-pause',
  failed: 'error',
};

/** `place` counts the file itself as 0, as `results` does. */
function stateAt(place: number): State {
  if (place !== results.value.length) return place < results.value.length ? 'done' : 'waiting';
  const stop = stoppage.value;
  return !stop ? 'running' : stop.cause === null ? 'cancelled' : 'failed';
}

function tipAt(place: number, options: string): string {
  const result = results.value.at(place);
  const outcome = result
    ? [formatCountOf(result.model.info.triangles, 'triangle'), ...result.warnings]
    : [(stateAt(place) === 'failed' && stoppage.value?.cause) || 'It has not run yet'];
  return [options, ...outcome].flatMap((text) => (text ? sentence(capitalized(text)) : [])).join(' ');
}

function Link({ step, index }: { step: Step; index: number }) {
  const place = index + 1;
  const state = stateAt(place);
  const options = describeOptions(step).join(', ');
  const icon = ICONS[state] ?? (results.value.at(place)?.warnings.length ? 'warning' : undefined);
  const edited = editing.value?.index === index;
  const canEdit = isStepName(step.operation) && index < results.value.length;
  return (
    <li>
      <Icon name="chevron-right" />
      <div class={edited ? 'step edited' : 'step'} data-state={state}>
        <button
          type="button"
          class="step-name"
          aria-current={!editing.value && place === stepIndex.value && 'step'}
          data-tip={tipAt(place, options)}
          onClick={() => goToStep(place)}
          onDblClick={() => canEdit && editStep(index)}
        >
          {icon && <Icon name={icon} />}
          <span class="step-label">{labelOf(step)}</span>
          {options && <span class="step-options ellipsis">{options}</span>}
        </button>
        <IconButton
          icon="edit"
          label={`Edit step ${place}`}
          pressed={edited}
          disabled={!canEdit}
          onClick={() => (edited ? goToStep(kept.value.shown) : editStep(index))}
        />
        <IconButton icon="close" label={`Remove step ${place}`} onClick={() => removeStep(index)} />
      </div>
    </li>
  );
}

export function Chain() {
  const { steps, undo: past, redo: future } = kept.value;
  // The steps' options give way before the list takes a second line.
  const list = useFit<HTMLOListElement>(
    ['roomy', 'terse', 'bare'],
    ({ offsetHeight, firstElementChild }) => offsetHeight < 2 * firstElementChild!.clientHeight,
    [steps, results.value, stepIndex.value, editing.value?.index],
  );
  useShortcuts([
    {
      keys: ['backspace'],
      label: 'Show the step before; with Shift, the one after',
      run: (_, shift) => goToStep(shift ? wantedIndex.value + 1 : stepIndex.value - 1),
    },
    {
      keys: ['z'],
      withControl: true,
      label: 'Undo a change to the steps; with Shift, redo',
      run: (_, shift) => (shift ? redo() : undo()),
    },
    { keys: ['y'], withControl: true, label: 'Redo', run: redo },
  ]);
  return (
    <nav class="chain" aria-label="Kept steps">
      <ol ref={list}>
        <li>
          <div class="step">
            <button
              type="button"
              class="step-name"
              aria-current={!editing.value && stepIndex.value === 0 && 'step'}
              data-tip="The file as it is on disk. Steps never change it."
              onClick={() => goToStep(0)}
            >
              <span class="step-label">Original</span>
            </button>
          </div>
        </li>
        {steps.map((step, index) => (
          <Link key={index} step={step} index={index} />
        ))}
      </ol>
      <div class="chain-tools">
        {stoppage.value?.cause === null && (
          <IconButton icon="debug-continue" label="Run the remaining steps" onClick={resume} />
        )}
        <IconButton
          icon="discard"
          label="Undo"
          shortcut={withControlKey('Z')}
          disabled={past.length === 0}
          onClick={undo}
        />
        <IconButton
          icon="redo"
          label="Redo"
          shortcut={withControlKey('Y')}
          disabled={future.length === 0}
          onClick={redo}
        />
        <RecipeMenu />
      </div>
    </nav>
  );
}
