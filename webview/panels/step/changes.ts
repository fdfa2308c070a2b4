// Marks on the two panes of a step: what it changed, or the defects before and after.
import type { Legend } from '../../../extension/protocol/color-scale';
import { showsBacks } from '../../../extension/protocol/findings';
import type { Highlight, Inspection } from '../../../extension/protocol/operations/inspect';
import { BACK_FACE, rgba } from '../../../extension/protocol/palette';
import { Marks } from '../../drawables/marks';
import { useDrawable } from '../../drawables/use-drawable';
import type { Model } from '../../model/model';
import type { Derived } from '../../state/results';
import { useJob } from '../../state/use-job';
import { legendOf, markDefects } from '../findings/overview';

export type Marking = 'changes' | 'findings' | 'nothing';

/** What is gone can only be drawn on the mesh before. */
const CHANGES = [
  { kind: 'cut', pane: 1, color: rgba('#d946ef'), label: 'cut' },
  { kind: 'added', pane: 1, color: rgba('#1fb879'), label: 'added' },
  { kind: 'flipped', pane: 1, color: rgba('#1f6fe8'), label: 'turned over' },
  { kind: 'removed', pane: 0, color: rgba('#ffc61a'), label: 'removed' },
] as const;

type Changes = Partial<Record<(typeof CHANGES)[number]['kind'], Highlight>>;

export function useMarks(
  marking: Marking,
  source: Model,
  result: Derived | undefined,
  before: Inspection | undefined,
): { marks: (Marks | null | undefined)[]; legend: Legend | false | undefined } {
  const { value: defects } = useJob(
    'Marking the defects',
    result?.model ?? source,
    marking === 'findings' && result
      ? (work) => Promise.all([markDefects(work, source), markDefects(work, result.model)])
      : null,
    [],
  );
  const changes = marking === 'changes' ? (result?.outcome as { preview?: Changes })?.preview : undefined;
  // What a step of two meshes removes is mostly the second, which the mark would hide.
  const hasSecond = !!result && 'other' in result.step;
  const made = CHANGES.filter(({ kind }) => kind !== 'removed' || !hasSecond).flatMap((change) => {
    const highlight = changes?.[change.kind];
    return highlight?.triangles.length ? [{ ...change, highlight, outlined: true }] : [];
  });
  const marks = [0, 1].map((pane) =>
    useDrawable(
      () => new Marks(defects?.[pane] ?? made.filter((change) => change.pane === pane)),
      [defects, changes],
    ),
  );
  if (marking !== 'changes') return { marks, legend: legendOf(defects?.flat() ?? []) };
  const backs = showsBacks(before) ? [{ color: BACK_FACE, label: 'back of a face', striped: true }] : [];
  const swatches = [...backs, ...made];
  return { marks, legend: swatches.length > 0 && { swatches } };
}
