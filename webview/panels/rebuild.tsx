import { OPERATIONS } from '../../extension/protocol/operations';
import { Note } from '../controls/layout';
import { Slider } from '../controls/slider';
import { formatCount } from '../format';
import type { ViewProps } from '../frame/view';
import { draftOf } from '../state/drafts';
import { StepView } from './step';
import { Form } from './step/form';

const draft = draftOf('rebuild');
const USUAL = OPERATIONS.rebuild.options.parse({});

export function Rebuild({ model }: ViewProps) {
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
        value={draft.value.resolution ?? USUAL.resolution}
        onChange={(resolution) => draft.set({ resolution })}
      />
      <Form operation="rebuild" only={(name) => name !== 'resolution'} />
    </>
  );
  return <StepView model={model} operation="rebuild" controls={controls} />;
}
