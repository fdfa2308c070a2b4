// A is moved onto B before anything is measured, so the picture, the map and the figures all show it there.
import { useMemo } from 'preact/hooks';
import type { PanelOutcome } from '../../../extension/protocol/messages';
import { angleOf } from '../../../extension/protocol/operations/compare';
import { Segmented } from '../../controls/choices';
import { Figure, Figures, Warnings } from '../../controls/layout';
import { formatNumber, formatPercent } from '../../format';
import type { Model } from '../../model/model';
import { useJob } from '../../state/use-job';
import type { Work } from '../../state/work';
import { alignMode, type Other, WHILE_FILES_CHANGE } from './other';

export type Pair = Record<'A' | 'B', Model>;
type Pose = PanelOutcome<'alignment'>;

async function align(work: Work, { A, B }: Pair, fitScale: boolean): Promise<{ pair: Pair; pose: Pose }> {
  const [mesh, other] = [A, B].map((model) => work.own(model.retain()).id);
  const pose = await work.run('alignment', { mesh, other, fitScale });
  const moved = await work.run('transform', { mesh, matrix: pose.matrix });
  return { pair: { A: await work.load(moved.mesh), B }, pose };
}

/** The pair to measure. There is none until the first alignment is ready, or has been given up. */
export function useAlignment(
  model: Model,
  other: Other,
): { pair: Pair | null; pose?: Pose; pending: boolean } {
  const mode = alignMode.value;
  const inPlace = useMemo(() => ({ A: model, B: other.model }), [model, other]);
  const { value, current, halted } = useJob(
    'Aligning',
    model,
    mode === 'none' ? null : (work) => align(work, inPlace, mode === 'scaled'),
    [inPlace, mode],
    WHILE_FILES_CHANGE,
  );
  return mode === 'none' || halted
    ? { pair: inPlace, pending: false }
    : { pair: null, ...value, pending: !current };
}

export function AlignControl({ pose, stale }: { pose: Pose | undefined; stale: boolean }) {
  return (
    <>
      <Segmented
        label="Align"
        value={alignMode.value}
        onChange={(mode) => (alignMode.value = mode)}
        choices={[
          { value: 'none', label: 'Off', tip: 'Compares the two where their files have them' },
          { value: 'rigid', label: 'Move', tip: 'Turns and moves A onto B, from any pose' },
          {
            value: 'scaled',
            label: 'Scale',
            tip: "Moves A onto B, and fits its scale too. Distances are then at B's size",
          },
        ]}
      />
      {pose && (
        <Figures stale={stale}>
          <Figure label="Turned by">{angleOf(pose).toFixed(1)}°</Figure>
          {pose.scale !== 1 && <Figure label="Scaled by">{formatNumber(pose.scale, 5)}</Figure>}
          <Figure
            label="Points that fit"
            tip="The others are outliers or deviations, and do not affect the pose"
          >
            {formatPercent(pose.inliers)}
          </Figure>
        </Figures>
      )}
      <Warnings texts={pose?.warnings} />
    </>
  );
}
