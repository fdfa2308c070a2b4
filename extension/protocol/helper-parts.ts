// What each kind of a slicer's helper parts is called.
import type { HelperPart, HelperRole } from './mesh';
import { counted } from './words';

export const HELPER_ROLES: Record<HelperRole, { noun: string; does: string }> = {
  negative: { noun: 'negative part', does: 'It is cut out of its object when that is sliced or exported' },
  modifier: { noun: 'modifier', does: 'The slicer uses other settings within it' },
  supportBlocker: { noun: 'support blocker', does: 'The slicer puts no support within it' },
  supportEnforcer: { noun: 'support enforcer', does: 'The slicer puts support within it' },
  support: { noun: 'support', does: 'It holds the model up while that is printed' },
  other: { noun: 'helper object', does: 'The file marks it as no part of the model' },
};

/** As in ["1 negative part", "2 modifiers"]. */
export function countHelpers(helpers: Pick<HelperPart, 'role'>[]): string[] {
  return Object.entries(HELPER_ROLES).flatMap(([role, { noun }]) => {
    const count = helpers.filter((helper) => helper.role === role).length;
    return count > 0 ? [counted(count, [noun])] : [];
  });
}

/** The first four are those that slicers use, but for a tint that sets a negative part off from grey clay. */
export const HELPER_COLORS: Record<HelperRole, string> = {
  negative: '#9d8cd6',
  modifier: '#e8c930',
  supportBlocker: '#f0524a',
  supportEnforcer: '#4a86f0',
  support: '#3fb984',
  other: '#98a0ad',
};
