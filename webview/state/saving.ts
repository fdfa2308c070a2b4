import { signal } from '@preact/signals';
import { isCancellation, toFailure } from '../../extension/protocol/errors';
import { sidesOf } from '../../extension/protocol/mesh';
import { sentence } from '../format';
import { busy, pause, showNotice, until } from './activity';
import { assumedUnit, unit, upAxis } from './appearance';
import { currentStep, openFailure, stepIndex } from './document';
import { cancellations, type Derived, Work } from './work';

/** The result that the present view previews, if it has one. */
export const previewed = signal<Derived | null>(null);

/** A command can arrive before the file is read, or while its result is still being computed. */
async function untilShown(): Promise<boolean> {
  const before = cancellations.peek();
  do {
    await until(() => (currentStep.value !== undefined || openFailure.value !== null) && !busy.value);
    await pause(50);
  } while (busy.peek());
  return currentStep.peek() !== undefined && cancellations.peek() === before;
}

export async function save(task: (work: Work) => Promise<unknown>): Promise<void> {
  if (!(await untilShown())) return void showNotice({ severity: 'info', text: 'Nothing was saved.' });
  const controller = new AbortController();
  const work = new Work('Choosing where to save', {
    signal: controller.signal,
    onCancel: () => controller.abort(),
  });
  try {
    await task(work);
  } catch (error) {
    if (isCancellation(error)) return;
    showNotice({ severity: 'error', text: sentence(`Nothing was saved. ${toFailure(error).message}`) });
  } finally {
    work.finish();
    work.dispose();
  }
}

export const saveResult = () =>
  save((work) => {
    const step = currentStep.peek()!;
    const label = previewed.peek()?.recipe.label ?? (stepIndex.peek() > 0 ? step.label : 'copy');
    const model = work.own((previewed.peek()?.model ?? step.model).retain());
    return work.call('saveMesh', {
      mesh: model.id,
      suffix: label.toLowerCase().replace(/\W+/g, '-'),
      shown: {
        up: upAxis.peek(),
        unit: unit.peek(),
        assumedUnit: assumedUnit.peek(),
        longestSide: Math.max(...sidesOf(model.info.bounds)),
      },
    });
  });
