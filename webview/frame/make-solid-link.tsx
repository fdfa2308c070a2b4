import { definitionOf } from '../../extension/protocol/steps';
import { activeViewId } from '../state/active-view';

/** The way out of any unsound verdict. */
export function MakeSolidLink() {
  const { title, summary } = definitionOf('solidify');
  return (
    <button type="button" class="link" data-tip={summary} onClick={() => (activeViewId.value = 'solidify')}>
      {title}
    </button>
  );
}
