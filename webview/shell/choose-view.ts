import type { ViewId } from '../../extension/protocol/messages';
import { VIEWS } from '../panels';
import { activeViewId } from '../state/active-view';
import { currentStep } from '../state/document';
import { sayNeedsFaces } from './needs-faces';

/** The keys 1 to 9, which stay as they were first released, whatever the order of the tabs. */
export const NUMBERED_VIEWS: ViewId[] = [
  'shaded',
  'normals',
  'insideOutside',
  'findings',
  'probe',
  'repair',
  'simplify',
  'enhance',
  'compare',
];

export const keyOfView = (id: ViewId) =>
  NUMBERED_VIEWS.includes(id) ? `${NUMBERED_VIEWS.indexOf(id) + 1}` : undefined;

export const isUsable = (id: ViewId) => VIEWS[id].worksOnPoints || !currentStep.value?.model.isPointCloud;

/** The chosen view, unless this mesh or this version does not have it. */
export function shownViewId(): ViewId {
  const id = activeViewId.value;
  return id in VIEWS && isUsable(id) ? id : 'shaded';
}

export function chooseView(id: ViewId): void {
  if (isUsable(id)) activeViewId.value = id;
  else sayNeedsFaces(VIEWS[id].title);
}
