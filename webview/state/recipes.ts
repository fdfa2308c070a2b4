// The kept steps as a recipe: saved, loaded, or copied as a command.
import { isCancellation, toFailure } from '../../extension/protocol/errors';
import type { Recipe } from '../../extension/protocol/recipe';
import { sentence } from '../format';
import { host } from '../host';
import { showNotice, until } from './activity';
import { file, openFailure } from './document';
import { assumedUnit, kept, setSteps, stepsArrived } from './kept-steps';

let removeNotice: (() => void) | undefined;

async function attempt(failure: string, task: () => Promise<unknown>): Promise<void> {
  removeNotice?.();
  // A command can arrive before the file is read.
  await until(() => stepsArrived.value && (file.value !== null || openFailure.value !== null));
  try {
    await task();
  } catch (error) {
    if (isCancellation(error)) return;
    removeNotice = showNotice({
      severity: 'error',
      text: sentence(`${failure} ${toFailure(error).message}`),
    });
  }
}

function presentRecipe(): Recipe {
  const { steps } = kept.peek();
  if (steps.length === 0) throw new Error('No step has been kept yet: add one, and press Keep.');
  // Also where the file has a unit of its own: a second mesh may have none, and saving as STL goes by it.
  return { version: 1, assumeUnit: assumedUnit.peek() ?? undefined, steps };
}

export const saveRecipe = () =>
  attempt('No recipe was saved.', () => host.call('saveRecipe', presentRecipe()));

export const copyCommandLine = () =>
  attempt('Nothing was copied.', () => host.call('copyCommandLine', presentRecipe()));

/** It takes the place of the kept steps, which Undo brings back. */
export const loadRecipe = () =>
  attempt('No recipe was loaded.', async () => {
    const recipe = await host.call('loadRecipe', null);
    if (recipe) setSteps(recipe.steps, recipe.assumeUnit);
  });
