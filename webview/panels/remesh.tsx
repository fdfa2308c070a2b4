import type { ViewProps } from '../frame/view';
import type { Pane } from '../scene/viewport';
import { draftOf } from '../state/drafts';
import { StepView } from './step';

/** The edges are all that changes, so they are always drawn. */
const withEdges = (panes: Pane[]) => ({
  panes: panes.map((pane) => ({
    ...pane,
    surfaces: pane.surfaces.map((look) => ({ ...look, wireframe: true })),
  })),
});

export function Remesh({ model }: ViewProps) {
  const suggested = draftOf('remesh').value.triangles ? undefined : { edge: '2%' };
  return <StepView model={model} operation="remesh" suggested={suggested} picture={withEdges} />;
}
