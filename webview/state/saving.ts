import { isCancellation, toFailure } from '../../extension/protocol/errors';
import { sidesOf } from '../../extension/protocol/mesh';
import { suffixOf } from '../../extension/protocol/step-words';
import { sentence } from '../format';
import { busy, type Notice, pause, showNotice, until } from './activity';
import { unit, upAxis } from './appearance';
import { savingOptionsOf } from './as-saved';
import { currentStep, openFailure, stepIndex, wantedIndex } from './document';
import { preview } from './preview';
import type { Result } from './results';
import { cancellations, Work } from './work';

/** A command can arrive before the file is read, or while its result is still being computed. */
async function untilShown(): Promise<boolean> {
  const before = cancellations.peek();
  do {
    await until(() => (currentStep.value !== undefined || openFailure.value !== null) && !busy.value);
    await pause(50);
  } while (busy.peek());
  return currentStep.peek() !== undefined && cancellations.peek() === before;
}

let removeNotice: (() => void) | undefined;

function sayUnsaved(severity: Notice['severity'], cause = ''): void {
  removeNotice?.();
  removeNotice = showNotice({ severity, text: sentence(`Nothing was saved. ${cause}`.trim()) });
}

/** Runs `task` once the panel shows what it is going to show. */
export async function save(task: (work: Work) => Promise<unknown>): Promise<void> {
  removeNotice?.();
  if (!(await untilShown())) return sayUnsaved('info');
  const controller = new AbortController();
  const work = new Work('Choosing where to save', {
    signal: controller.signal,
    onCancel: () => controller.abort(),
  });
  try {
    await task(work);
  } catch (error) {
    if (!isCancellation(error)) sayUnsaved('error', toFailure(error).message);
  } finally {
    work.finish();
    work.dispose();
  }
}

/** Never an older result, nor an earlier step's, than the one that the controls and the list of steps describe. */
function resultToSave(): Result {
  if (stepIndex.peek() < wantedIndex.peek()) throw new Error('Not all of the steps have run.');
  const shown = preview.peek();
  if (shown && !shown.current) throw new Error('There is no result for these settings yet.');
  return shown?.result ?? currentStep.peek()!;
}

export const saveResult = () =>
  save((work) => {
    const { step, model } = resultToSave();
    work.own(model.retain());
    const saving = savingOptionsOf(model);
    return work.call('saveMesh', {
      keepSound: saving.keepSound,
      mesh: model.id,
      suffix: suffixOf(step),
      shown: {
        up: upAxis.peek(),
        unit: unit.peek(),
        assumedUnit: saving.unit,
        longestSide: Math.max(...sidesOf(model.info.bounds)),
      },
    });
  });
