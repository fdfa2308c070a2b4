import { Icon, IconButton } from '../controls/buttons';
import { formatCount, formatCountOf } from '../format';
import { vscode } from '../host/vscode';
import { discardResults, goToStep, requestedName, sequence, stepIndex, steps } from '../state/document';
import { useShortcuts } from '../state/shortcuts';

/** The results that were kept, each made from the one before. */
function Chain() {
  const index = stepIndex.value;
  useShortcuts([
    {
      keys: ['backspace'],
      label: 'Step back a result; with Shift, forward',
      run: (_, shift) => goToStep(index + (shift ? 1 : -1)),
    },
  ]);
  return (
    <nav class="chain" aria-label="Results">
      <IconButton
        icon="discard"
        label="Step back"
        shortcut="Backspace"
        disabled={index === 0}
        onClick={() => goToStep(index - 1)}
      />
      {steps.value.map(({ label, model }, place) => (
        <>
          {place > 0 && <Icon name="chevron-right" />}
          <button
            type="button"
            class="step"
            aria-current={place === index && 'step'}
            data-tip={formatCountOf(model.info.triangles, 'triangle')}
            onClick={() => goToStep(place)}
          >
            {label}
          </button>
        </>
      ))}
      <IconButton icon="close" label="Discard all results" onClick={discardResults} />
    </nav>
  );
}

const stepFile = (by: number) => vscode.postMessage({ type: 'stepFile', by });

function Sequence({ index, count }: { index: number; count: number }) {
  useShortcuts([
    {
      keys: ['[', ']'],
      label: 'Previous or next numbered file',
      run: (key) => stepFile(key === '[' ? -1 : 1),
    },
    {
      keys: ['{', '}'],
      label: 'First or last numbered file',
      run: (key) => stepFile(key === '{' ? -count : count),
    },
  ]);
  return (
    <nav class="sequence" aria-label="Numbered files">
      <span class="ellipsis">{requestedName.value}</span>
      <IconButton
        icon="chevron-left"
        label="Previous file"
        shortcut="["
        disabled={index === 0}
        onClick={() => stepFile(-1)}
      />
      <span class="count">{`${formatCount(index + 1)} of ${formatCount(count)}`}</span>
      <IconButton
        icon="chevron-right"
        label="Next file"
        shortcut="]"
        disabled={index === count - 1}
        onClick={() => stepFile(1)}
      />
    </nav>
  );
}

/** Which mesh is shown: a bar that appears once there is more than one to choose from. */
export function History() {
  if (steps.value.length < 2 && !sequence.value) return null;
  return (
    <div class="history">
      {steps.value.length > 1 && <Chain />}
      {sequence.value && <Sequence {...sequence.value} />}
    </div>
  );
}
