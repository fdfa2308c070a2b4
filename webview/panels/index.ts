import type { ViewId } from '../../extension/protocol/messages';
import type { View } from '../shell/view';
import { insideOutside } from './inside-outside';
import { normals } from './normals';
import { shaded } from './shaded';
import { simplify } from './simplify';

/** In the order of their tabs. */
export const VIEWS: Record<ViewId, View> = { shaded, normals, insideOutside, simplify };
