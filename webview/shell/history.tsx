import { IconButton } from '../controls/buttons';
import { formatCount } from '../format';
import { vscode } from '../host/vscode';
import { currentStep, requestedName, sequence } from '../state/document';
import { kept } from '../state/kept-steps';
import { useShortcuts } from '../state/shortcuts';
import { Chain } from './chain';
import { partner } from './partner';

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
  const { steps, shown, undo, redo } = kept.value;
  // On one side of a diff, the bar would make that picture shorter, and so change its scale.
  if (partner.value && shown === 0) return null;
  const hasChain = !!currentStep.value && steps.length + undo.length + redo.length > 0;
  if (!hasChain && !sequence.value) return null;
  return (
    <div class="history">
      {hasChain && <Chain />}
      {sequence.value && <Sequence {...sequence.value} />}
    </div>
  );
}
