import { formatCountOf } from '../format';
import type { Model } from '../model/model';
import type { Look } from '../scene/surface';
import type { Pane } from '../scene/viewport';

const paneOf = (label: string, look: Look | undefined): Pane => ({
  label,
  detail: look && formatCountOf(look.model.info.triangles, 'triangle'),
  surfaces: look ? [look] : [],
});

/** Two panes with one camera. The second stays empty until there is a result. */
export function beforeAndAfter(
  before: Look,
  after: (Omit<Look, 'model'> & { model: Model | undefined }) | undefined,
): Pane[] {
  return [paneOf('Before', before), paneOf('After', after?.model && { ...after, model: after.model })];
}
