import type { ViewId } from '../../extension/protocol/messages';
import type { View } from '../frame/view';
import { compare } from './compare';
import { enhance } from './enhance';
import { findings } from './findings';
import { insideOutside } from './inside-outside';
import { normals } from './normals';
import { probe } from './probe';
import { repair } from './repair';
import { shaded } from './shaded';
import { simplify } from './simplify';

/** In the order of their tabs. */
export const VIEWS: Record<ViewId, View> = {
  shaded,
  normals,
  insideOutside,
  findings,
  probe,
  repair,
  simplify,
  enhance,
  compare,
};
