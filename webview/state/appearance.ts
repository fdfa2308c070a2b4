// How meshes are drawn, whatever the view.
import { computed, signal } from '@preact/signals';
import type { Axis } from '../../extension/protocol/messages';
import type { Model } from '../model/model';
import { file, results, stepIndex } from './document';
import { assumedUnit } from './kept-steps';
import { described, lineage } from './preview';
import type { Result } from './results';
import { settings } from './settings';
import { storedOptions } from './stored';

export const appearance = storedOptions('appearance', {
  orthographic: false,
  wireframe: false,
  flat: false,
  grid: true,
  pointSize: 1,
  /** Null follows the setting. */
  up: null as Axis | null,
  /** How the user wants to look at a mesh that a step has turned upright along `of`. */
  upAfterSteps: null as { of: Axis; up: Axis } | null,
  /** As the first release stored them. state/parts takes them over. */
  hiddenParts: [] as number[],
  sidePanel: true,
});

const fileUp = computed<Axis>(() => {
  const chosen = appearance.value.up ?? settings.value.upAxis;
  if (chosen !== 'auto') return chosen;
  return file.value?.mesh.up ?? 'y';
});

/** The axis that points up after these results, if one of their steps says so. */
function statedUp(made: Result[]): Axis | undefined {
  const stated = made.map(({ step }) => step as { up?: Axis; fromUp?: Axis } | undefined);
  return stated.map((step) => step?.up ?? step?.fromUp).findLast((axis) => axis);
}

function upAfter(made: Result[]): Axis {
  const stated = statedUp(made);
  const { upAfterSteps } = appearance.value;
  return !stated ? fileUp.value : upAfterSteps?.of === stated ? upAfterSteps.up : stated;
}

const keptSoFar = computed(() => results.value.slice(0, stepIndex.value + 1));

/** Of the mesh that a new step would work on. */
export const sourceUp = computed(() => upAfter(keptSoFar.value));
/** Of the picture. */
export const upAxis = computed(() => upAfter(lineage.value));

export function chooseUp(up: Axis): void {
  // A preview that only repeats the source's axis follows it when it changes.
  const stated = statedUp(upAxis.peek() === sourceUp.peek() ? keptSoFar.peek() : lineage.peek());
  appearance.set(stated ? { upAfterSteps: { of: stated, up } } : { up });
}

export const unitOf = (model: Model | undefined) => model?.info.unit ?? assumedUnit.value;
export const unit = computed(() => unitOf(described.value?.model));

export interface Theme {
  light: boolean;
  background: string;
}

function readTheme(): Theme {
  const { classList } = document.body;
  return {
    light: classList.contains('vscode-light') || classList.contains('vscode-high-contrast-light'),
    background: getComputedStyle(document.body).getPropertyValue('--vscode-editor-background'),
  };
}

export const theme = signal(readTheme());
new MutationObserver(() => (theme.value = readTheme())).observe(document.body, { attributes: true });
