// The mesh to compare with.
import { signal } from '@preact/signals';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { isCancellation, toFailure } from '../../../extension/protocol/errors';
import type { OpenedOther, OtherMesh } from '../../../extension/protocol/messages';
import { sentence } from '../../format';
import { host } from '../../host';
import { vscode } from '../../host/vscode';
import type { Model } from '../../model/model';
import { companion } from '../../scene/subject';
import { activeViewId } from '../../state/active-view';
import { file } from '../../state/document';
import { halfWritten } from '../../state/freshness';
import { stored } from '../../state/stored';
import { Job, type JobOptions } from '../../state/use-job';
import { inPanelUnit, unitOptions, unitsKey } from './units';

export const otherMesh = stored<OtherMesh | null>('otherMesh', null);
/** Where the user has made the map's colours end. */
export const ownReach = stored<number | null>('compareReach', null);
export const alignMode = stored<'none' | 'rigid' | 'scaled'>('compareAlign', 'none');
/** Counts the changes to its file, or the moves of HEAD. */
export const otherVersion = signal(0);

/** The last comparison stays up until the next is ready, and some get through however often the files change. */
export const WHILE_FILES_CHANGE: JobOptions = { outlastsModel: true, patienceMilliseconds: 3000 };

export interface Other {
  source: OtherMesh;
  opened: OpenedOther;
  model: Model;
}

export function compareWith(other: OtherMesh): void {
  unitOptions.set({ otherUnit: null, ignoreUnits: false });
  ownReach.value = null;
  alignMode.value = 'none';
  otherMesh.value = { ...other };
  activeViewId.value = 'compare';
}

export async function chooseOther(): Promise<void> {
  const other = await host.call('chooseOther', null);
  if (other) compareWith(other);
}

/** It stays up while the panel's own file reloads. HEAD is then read again, since the file may be another by now. */
export function useOther(model: Model): { other?: Other; problem?: string } {
  const wanted = otherMesh.value;
  const job = useMemo(() => new Job<{ other?: Other; problem?: string }>(), []);
  const whole = useMemo((): { last?: OpenedOther } => ({}), [wanted]);
  useLayoutEffect(() => () => job.stop(), [wanted]);
  useLayoutEffect(() => () => vscode.postMessage({ type: 'closeOther' }), []);
  useLayoutEffect(() => {
    if (!wanted) return;
    job.start('Reading the other mesh', model, async (work) => {
      try {
        const opened = await work.call('openOther', wanted);
        const unfinished = wanted.kind === 'file' && halfWritten(opened, whole.last);
        if (unfinished && !unfinished.doubtful) {
          vscode.postMessage({ type: 'release', mesh: opened.mesh.id });
          return { problem: `${opened.name} ${unfinished.cause}.` };
        }
        if (unfinished) opened.warnings.push(`The file ${unfinished.cause}.`);
        whole.last = opened;
        return {
          other: { source: wanted, opened, model: await work.load(await inPanelUnit(work, opened.mesh)) },
        };
      } catch (error) {
        if (isCancellation(error)) throw error;
        return { problem: sentence(toFailure(error).message) };
      }
    });
  }, [wanted, otherVersion.value, unitsKey.value, wanted?.kind === 'head' && file.value]);

  const state = job.result.value?.value ?? {};
  useLayoutEffect(() => void (companion.value = state.other?.model ?? null), [state.other]);
  useLayoutEffect(() => () => void (companion.value = null), []);
  return state;
}
