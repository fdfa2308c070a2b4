// The other side of a diff, with which this panel shares its camera.
import { batch, signal } from '@preact/signals';
import type { Partner } from '../../extension/protocol/messages';
import { vscode } from '../host/vscode';
import { onViewpointChange } from '../scene/camera';
import { linkedBounds } from '../scene/subject';

export const partner = signal<Partner | null>(null);

export function setPartner(next: Partner | null): void {
  batch(() => {
    partner.value = next;
    linkedBounds.value = next?.bounds ?? null;
  });
}

onViewpointChange((viewpoint) => partner.peek() && vscode.postMessage({ type: 'viewpoint', viewpoint }));
