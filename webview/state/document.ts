// The file, and the chain of results that were made from it.
import { batch, computed, signal } from '@preact/signals';
import { type Failure, isCancellation, toFailure } from '../../extension/protocol/errors';
import type { OpenedFile, SequencePlace } from '../../extension/protocol/messages';
import { sentence } from '../format';
import { vscode } from '../host/vscode';
import type { Model } from '../model/model';
import { type Notice, showNotice } from './activity';
import { DOUBT_MILLISECONDS, freshness, halfWritten } from './freshness';
import { Latest, type Turn } from './latest';
import { stored } from './stored';
import { type Derived, type Recipe, Work } from './work';

export interface Step {
  label: string;
  model: Model;
}

/** While a script rewrites the file faster than it can be read, some version must still get through. */
const RELOAD_PATIENCE_MILLISECONDS = 30_000;

/** The name of the file that was last asked for, which may not have been readable. */
export const requestedName = stored('file', '');
export const file = signal<OpenedFile | null>(null);
/** Why there is nothing to show. Once there is a picture, failures are notices beside it. */
export const openFailure = signal<Failure | null>(null);
export const sequence = signal<SequencePlace | null>(null);

/** The file's mesh, then each result that was kept. */
export const steps = signal<Step[]>([]);
const recipes = stored<Recipe[]>('recipes', []);
const wantedStep = stored('step', 0);
export const stepIndex = computed(() => Math.min(wantedStep.value, steps.value.length - 1));
export const currentStep = computed<Step | undefined>(() => steps.value[stepIndex.value]);

export function goToStep(index: number): void {
  if (index >= 0 && index < steps.value.length) wantedStep.value = index;
}

function setSteps(next: Step[]): void {
  for (const { model } of next) model.retain();
  for (const { model } of steps.peek()) model.dispose();
  steps.value = next;
}

/** Makes a result the mesh that every view works on. Steps after the current one are dropped. */
export function keepResult({ recipe, model }: Derived): void {
  const index = stepIndex.value;
  batch(() => {
    recipes.value = [...recipes.value.slice(0, index), recipe];
    setSteps([...steps.value.slice(0, index + 1), { label: recipe.label, model }]);
    wantedStep.value = index + 1;
  });
}

export function discardResults(): void {
  batch(() => {
    recipes.value = [];
    setSteps(steps.value.slice(0, 1));
    wantedStep.value = 0;
  });
}

const loads = new Latest(RELOAD_PATIENCE_MILLISECONDS);
const removeNotices: (() => void)[] = [];

function addNotice(text: string, action?: Notice['action']): void {
  removeNotices.push(showNotice({ severity: 'warning', text: sentence(text), action }));
}

function replaceNotices(texts: string[], action?: Notice['action']): void {
  for (const remove of removeNotices.splice(0)) remove();
  for (const text of texts) addNotice(text, action);
}

/** Why a file that looks half written is shown: it has not changed for a while, or the user said so. */
type Trust = 'rested' | 'told' | null;
let doubtTimer: number | undefined;
let requests = 0;

/** Reads the file and repeats the kept steps on it. The picture changes only when that is done. */
async function load({ signal: abortSignal }: Turn, trust: Trust): Promise<void> {
  const request = requests;
  const name = requestedName.peek();
  const first = steps.peek().every(({ model }) => model.isSketch);
  const giveUp = (failure: Failure) =>
    batch(() => {
      openFailure.value = failure;
      file.value = null;
      setSteps([]);
    });
  const keepPicture = (cause: string, action?: Notice['action']) => {
    freshness.value = 'outdated';
    replaceNotices([`Showing the last version that could be read. ${cause}`], action);
  };
  const onCancel = () => {
    loads.cancel();
    freshness.value = 'outdated';
    if (first) giveUp({ kind: 'cancelled', message: 'opening was cancelled.' });
  };
  const work = new Work(`Reading ${name}`, { signal: abortSignal, onCancel });
  try {
    const opened = await work.call('open', null);
    const unfinished = halfWritten(opened, file.peek());
    if (!first && !trust && unfinished) {
      vscode.postMessage({ type: 'release', mesh: opened.mesh.id });
      if (unfinished.doubtful && request === requests)
        doubtTimer = window.setTimeout(() => requestLoad('rested'), DOUBT_MILLISECONDS);
      return keepPicture(`${name} ${unfinished.cause}`, {
        label: 'Show Anyway',
        run: () => requestLoad('told'),
      });
    }
    const showSketch = (model: Model) =>
      batch(() => {
        file.value = opened;
        setSteps([{ label: 'Original', model }]);
      });
    const next = [{ label: 'Original', model: await work.load(opened.mesh, first ? showSketch : undefined) }];
    const warnings = [...opened.warnings, ...next[0].model.warnings];
    if (trust === 'rested' && unfinished) warnings.push(`This file ${unfinished.cause}`);
    const repeated = recipes.peek();
    let unrepeated: string | undefined;
    for (const recipe of repeated) {
      try {
        next.push({ label: recipe.label, model: (await work.derive(next.at(-1)!.model, recipe)).model });
      } catch (error) {
        if (isCancellation(error) && !first) throw error;
        const cause = isCancellation(error) ? 'it was cancelled.' : toFailure(error).message;
        unrepeated = `The step "${recipe.label}" was not repeated: ${cause}`;
        break;
      }
    }
    // The user has kept or discarded a result meanwhile.
    if (recipes.peek() !== repeated) return requestLoad(trust);
    batch(() => {
      openFailure.value = null;
      file.value = opened;
      setSteps(next);
      freshness.value = request === requests ? 'current' : 'reloading';
      replaceNotices(warnings);
      // It stays in the chain, since the file's next version may suit it.
      const forget = () => (recipes.value = recipes.peek().slice(0, steps.peek().length - 1));
      if (unrepeated) addNotice(unrepeated, { label: 'Forget the Step', run: forget });
    });
  } catch (error) {
    if (isCancellation(error)) return;
    const failure = toFailure(error);
    if (first) giveUp(failure);
    else keepPicture(`${name}: ${failure.message}`);
  } finally {
    work.finish();
    work.dispose();
  }
}

function requestLoad(trust: Trust): void {
  requests++;
  clearTimeout(doubtTimer);
  if (freshness.peek() === 'current') freshness.value = 'reloading';
  loads.request((turn) => load(turn, trust));
}

export function readFile(name = requestedName.peek()): void {
  requestedName.value = name;
  openFailure.value = null;
  requestLoad(null);
}
