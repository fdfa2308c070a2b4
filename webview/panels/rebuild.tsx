import { sidesOf } from '../../extension/protocol/mesh';
import { OPERATIONS } from '../../extension/protocol/operations';
import { Note } from '../controls/layout';
import { Slider } from '../controls/slider';
import { formatCount, formatNumber } from '../format';
import type { ViewProps } from '../frame/view';
import { draftOf } from '../state/drafts';
import { inspectionOf } from '../state/inspection';
import { StepView } from './step';
import { Form } from './step/form';

const draft = draftOf('rebuild');
const USUAL = OPERATIONS.rebuild.options.parse({});

/** For each cell's face of surface: three triangles, on average over its directions, of 230 bytes at the peak. */
const BYTES_PER_CELL = 690;

export function Rebuild({ model }: ViewProps) {
  const resolution = draft.value.resolution ?? USUAL.resolution;
  const cell = Math.max(...sidesOf(model.info.bounds)) / resolution;
  const gigabytes = (BYTES_PER_CELL * (inspectionOf(model).value?.area ?? 0)) / cell ** 2 / 1e9;
  const controls = () => (
    <>
      <Note>
        Wraps everything that is inside in a new closed surface. Colours, textures and detail finer than a
        cell are lost.
      </Note>
      <Slider
        label="Resolution"
        tip="Cells along the longest side"
        min={32}
        max={1024}
        limits={[8, 2048]}
        step={1}
        logarithmic
        format={formatCount}
        value={resolution}
        onChange={(resolution) => draft.set({ resolution })}
      />
      {gigabytes >= 0.1 && <Note>Takes about {formatNumber(gigabytes, 2)} GB of memory.</Note>}
      <Form operation="rebuild" only={(name) => name !== 'resolution'} />
    </>
  );
  return <StepView model={model} operation="rebuild" controls={controls} />;
}
