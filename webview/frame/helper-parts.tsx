// A slicer's negative parts, modifiers and the like, drawn as glass around the mesh in every view.
import type { Legend } from '../../extension/protocol/color-scale';
import { HELPER_COLORS, HELPER_ROLES } from '../../extension/protocol/helper-parts';
import type { HelperRole } from '../../extension/protocol/mesh';
import type { Highlight } from '../../extension/protocol/operations/inspect';
import { rgba } from '../../extension/protocol/palette';
import { Checkbox } from '../controls/choices';
import { ColorChip, Note, Section } from '../controls/layout';
import { type Mark, Marks } from '../drawables/marks';
import { useDrawable } from '../drawables/use-drawable';
import { formatCount } from '../format';
import type { Pane } from '../scene/viewport';
import { currentStep } from '../state/document';
import { storedOptions } from '../state/stored';
import { useJob } from '../state/use-job';

const options = storedOptions('helperParts', { shown: true });

/** Both sides of a helper are drawn, and the mesh must still be read through them. */
const OPACITY = 0.22;
/** More rows would slow down every change in the side panel. */
const MOST_LISTED = 50;

const modelWithHelpers = (pane?: Pane) =>
  options.value.shown ? pane?.surfaces.find(({ model }) => model.info.helpers)?.model : undefined;

function marksOf(role: HelperRole, shape: Highlight): Mark[] {
  const none = new Float32Array();
  return [
    { highlight: { ...shape, lines: none }, color: rgba(HELPER_COLORS[role], OPACITY) },
    { highlight: { ...shape, triangles: none }, color: rgba(HELPER_COLORS[role]), width: 1.5 },
  ];
}

export function useHelperMarks(pane?: Pane): Marks | undefined {
  const model = modelWithHelpers(pane);
  const { value } = useJob(
    'Drawing the helper parts',
    model ?? currentStep.value!.model,
    model
      ? async (work) => {
          const { shapes } = await work.run('helperShapes', { mesh: model.id });
          return shapes.flatMap((shape, index) => marksOf(model.info.helpers![index].role, shape));
        }
      : null,
    [],
    { outlastsModel: true },
  );
  return useDrawable(() => value && new Marks(value), [value]);
}

export function helperLegend(panes: Pane[]): Legend | undefined {
  const helpers = panes.flatMap((pane) => modelWithHelpers(pane)?.info.helpers ?? []);
  const swatches = [...new Set(helpers.map(({ role }) => role))].map((role) => ({
    color: rgba(HELPER_COLORS[role]),
    label: HELPER_ROLES[role].noun,
    hint: HELPER_ROLES[role].does,
  }));
  return swatches.length > 0 ? { swatches } : undefined;
}

export function HelperParts() {
  const { helpers } = currentStep.value!.model.info;
  if (!helpers) return null;
  return (
    <Section title="Helper parts" badge={formatCount(helpers.length)}>
      <ul class="helper-parts">
        {helpers.slice(0, MOST_LISTED).map(({ name, role }, index) => (
          <li key={index} data-tip={HELPER_ROLES[role].does}>
            <ColorChip color={rgba(HELPER_COLORS[role])} />
            <span class="ellipsis">{name}</span> <span class="trailing">{HELPER_ROLES[role].noun}</span>
          </li>
        ))}
      </ul>
      {helpers.length > MOST_LISTED && <Note>And {formatCount(helpers.length - MOST_LISTED)} more.</Note>}
      <Checkbox checked={options.value.shown} onChange={(shown) => options.set({ shown })}>
        Show helper parts
      </Checkbox>
      <Note>They are left out of every figure, and kept when the file is saved as 3MF.</Note>
    </Section>
  );
}
