// A hollowed mesh looks just as it did, so the result is shown opened.
import { CLAY, REGION_COLORS } from '../../extension/protocol/palette';
import { definitionOf } from '../../extension/protocol/steps';
import { Segmented } from '../controls/choices';
import { Note } from '../controls/layout';
import type { ViewProps } from '../frame/view';
import { axisVector, centreOf, vector } from '../model/vectors';
import type { Look } from '../scene/surface';
import type { Pane } from '../scene/viewport';
import { sourceUp } from '../state/appearance';
import type { Preview } from '../state/preview';
import { storedOptions } from '../state/stored';
import { StepView } from './step';
import { Form } from './step/form';

type Showing = 'section' | 'ghost' | 'outside';

const options = storedOptions('hollow', { show: 'section' as Showing });

const WALL = REGION_COLORS.inside;
/** A usual wall on a figure of 80 mm, at any size. */
const SUGGESTED_WALL = '2%';

function lookOf(show: Showing, { result }: Preview<'hollow'>): Partial<Look> {
  if (!result || show === 'outside') return {};
  if (show === 'ghost') return { color: CLAY, opacity: 0.4 };
  const [drain] = result.outcome.drains;
  const point = drain ? vector(drain.position) : centreOf(result.model.info.bounds);
  const normal = axisVector(sourceUp.value === 'z' ? 'y' : 'z');
  // Through the cut, one sees the backs of faces wherever it passes through the wall.
  return { color: CLAY, cut: { point, normal }, backFaces: true, backColor: WALL };
}

export function Hollow({ model }: ViewProps) {
  const { show } = options.value;
  const up = sourceUp.value;
  const controls = () => (
    <>
      <Note>{definitionOf('hollow').summary}</Note>
      <Form operation="hollow" fallbacks={{ wall: SUGGESTED_WALL, up }} />
      <Segmented
        wide
        label="Show"
        value={show}
        onChange={(show) => options.set({ show })}
        choices={[
          { value: 'section', label: 'Cut open', tip: 'Only in the picture, and through the first drain' },
          { value: 'ghost', label: 'Glass', tip: 'Every cavity, through the wall' },
          { value: 'outside', label: 'Outside', tip: 'As it will be printed' },
        ]}
      />
    </>
  );
  const picture = ([before, after]: Pane[], preview: Preview<'hollow'>) => ({
    panes: [
      before,
      { ...after, surfaces: after.surfaces.map((look) => ({ ...look, ...lookOf(show, preview) })) },
    ],
    legends: [
      show === 'section' && preview.result && { swatches: [{ color: WALL, label: 'wall', striped: true }] },
    ],
  });
  // The engine knows the usual axis by itself, and a recipe without it suits files of other formats too.
  const suggested = { wall: SUGGESTED_WALL, ...(up !== model.info.up && { up }) };
  return <StepView model={model} operation="hollow" {...{ suggested, controls, picture }} />;
}
