import { signal } from '@preact/signals';
import { isCancellation, toFailure } from '../../extension/protocol/errors';
import { sentence } from '../format';
import { viewport } from '../scene/viewport';
import { busy, pause, showNotice, until } from './activity';
import { currentStep, stepIndex } from './document';
import { type Derived, Work } from './work';

/** The result that the present view previews, if it has one. */
export const previewed = signal<Derived | null>(null);

/** A command can arrive before the file is read, or while its result is still being computed. */
async function untilShown(): Promise<void> {
  do {
    await until(() => currentStep.value !== undefined && !busy.value);
    await pause(50);
  } while (busy.peek());
}

async function save(task: (work: Work) => Promise<unknown>): Promise<void> {
  await untilShown();
  const controller = new AbortController();
  const work = new Work('Choosing where to save', {
    signal: controller.signal,
    onCancel: () => controller.abort(),
  });
  try {
    await task(work);
  } catch (error) {
    if (isCancellation(error)) return;
    showNotice({ severity: 'error', text: sentence(`Nothing was saved: ${toFailure(error).message}`) });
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
    return work.call('saveMesh', { mesh: model.id, suffix: label.toLowerCase().replace(/\W+/g, '-') });
  });

export const saveScreenshot = () =>
  save(async (work) => work.call('saveScreenshot', { png: await viewport.screenshot() }));
