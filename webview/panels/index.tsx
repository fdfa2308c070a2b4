import { definitionOf, STEP_NAMES, type StepName } from '../../extension/protocol/steps';
import { type LookId, type ViewId, viewOfStep } from '../../extension/protocol/views';
import { DRAWINGS } from '../controls/drawings';
import type { View } from '../frame/view';
import { compare } from './compare';
import { Cut } from './cut';
import { Enhance } from './enhance';
import { findings } from './findings';
import { Hollow } from './hollow';
import { insideOutside } from './inside-outside';
import { measure } from './measure';
import { normals } from './normals';
import { probe } from './probe';
import { Rebuild } from './rebuild';
import { Remesh } from './remesh';
import { Repair } from './repair';
import { shaded } from './shaded';
import { Simplify } from './simplify';
import { StepView } from './step';

const LOOKS: Record<LookId, View> = { shaded, normals, insideOutside, findings, probe, measure, compare };

/** A step that is not here still has a view: a plain form, under a plain icon. */
const TAILORED: Partial<Record<string, Partial<View>>> = {
  solidify: { icon: DRAWINGS.solid },
  repair: { icon: 'tools', Component: Repair },
  rebuild: { icon: DRAWINGS.rebuild, Component: Rebuild },
  simplify: { icon: DRAWINGS.simplify, Component: Simplify },
  remesh: { icon: DRAWINGS.remesh, Component: Remesh },
  enhance: { icon: 'sparkle', Component: Enhance },
  normals: { icon: DRAWINGS.normals },
  boolean: { icon: DRAWINGS.boolean },
  offset: {
    icon: DRAWINGS.offset,
    Component: ({ model }) => <StepView model={model} operation="offset" suggested={{ distance: '1%' }} />,
  },
  hollow: { icon: DRAWINGS.hollow, Component: Hollow },
  cut: { icon: DRAWINGS.cut, Component: Cut },
  transform: { icon: 'move', worksOnPoints: true },
};

function viewOf(operation: StepName): View {
  const { title, summary } = definitionOf(operation);
  return {
    title,
    icon: 'symbol-method',
    description: summary,
    Component: ({ model }) => <StepView model={model} operation={operation} />,
    ...TAILORED[operation],
  };
}

export const VIEWS = {
  ...LOOKS,
  ...Object.fromEntries(STEP_NAMES.map((name) => [viewOfStep(name), viewOf(name)])),
} as Record<ViewId, View>;
