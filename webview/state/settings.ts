import { signal } from '@preact/signals';
import type { PanelSettings } from '../../extension/protocol/messages';

export const settings = signal<PanelSettings>({ upAxis: 'auto', assumedUnit: null });
