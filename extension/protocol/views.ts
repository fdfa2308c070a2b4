// The panel's views: those that only look at the mesh, and one for each step.
import { STEP_NAMES, type StepName } from './steps';

/** In the order of their tabs. */
export const LOOK_IDS = [
  'shaded',
  'normals',
  'insideOutside',
  'findings',
  'probe',
  'measure',
  'compare',
] as const;
export type LookId = (typeof LOOK_IDS)[number];

export type ViewId = LookId | StepName | `${LookId & StepName}Step`;

/** A step's view has the step's name, unless a view that looks has that already. */
export const viewOfStep = (name: StepName): ViewId =>
  LOOK_IDS.some((id) => id === name) ? (`${name}Step` as ViewId) : name;

export const stepOfView = (id: string | null): StepName | undefined =>
  STEP_NAMES.find((name) => viewOfStep(name) === id);
