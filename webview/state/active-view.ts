import type { ViewId } from '../../extension/protocol/messages';
import { stored } from './stored';

export const activeViewId = stored<ViewId>('view', 'shaded');
