// How meshes are drawn, whatever the view.
import { computed, signal } from '@preact/signals';
import { FORMATS } from '../../extension/protocol/formats';
import type { Axis, PanelSettings } from '../../extension/protocol/messages';
import { file } from './document';
import { storedOptions } from './stored';

export const settings = signal<PanelSettings>({ upAxis: 'auto', assumedUnit: null });

export const appearance = storedOptions('appearance', {
  orthographic: false,
  wireframe: false,
  flat: false,
  grid: true,
  pointSize: 1,
  /** Null follows the setting. */
  up: null as Axis | null,
  /** For a format that has none. Null follows the setting. */
  unit: null as string | null,
  /** As the first release stored them. state/parts takes them over. */
  hiddenParts: [] as number[],
  sidePanel: true,
});

export const upAxis = computed<Axis>(() => {
  const chosen = appearance.value.up ?? settings.value.upAxis;
  if (chosen !== 'auto') return chosen;
  return file.value ? FORMATS[file.value.format].up : 'y';
});

/** The unit of a mesh that has none. */
export const assumedUnit = computed(() => {
  const chosen = appearance.value.unit ?? settings.value.assumedUnit;
  return chosen === 'none' ? null : chosen;
});

export const unit = computed(() => file.value?.mesh.unit ?? assumedUnit.value);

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
