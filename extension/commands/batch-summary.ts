import { counted } from '../protocol/words';

/** What came of a recipe on several files. Those that are neither written nor failed were cancelled. */
export interface Batch {
  total: number;
  written: string[];
  failed: { name: string; cause: string }[];
  /** How many of those written have defects that matter, and how many came with a warning. */
  unsound: number;
  warned: number;
}

/** A notification is cut off after a few lines. The output channel has them all. */
const MOST_NAMED = 8;

export function summaryOf({ total, written, failed, unsound, warned }: Batch): string {
  const all = counted(total, ['file']);
  const unreached = total - written.length - failed.length;
  const names = failed.slice(0, MOST_NAMED).map(({ name }) => name);
  if (failed.length > MOST_NAMED) names.push(`${failed.length - MOST_NAMED} more`);
  const cause = failed.length === 1 ? `: ${failed[0].cause.replace(/\.$/, '')}` : '';
  return [
    written.length === total ? `Saved ${all}.` : `Saved ${written.length.toLocaleString('en-US')} of ${all}.`,
    unreached > 0 && `Cancelled with ${unreached.toLocaleString('en-US')} to go.`,
    failed.length > 0 && `Failed on ${new Intl.ListFormat('en-GB').format(names)}${cause}.`,
    unsound > 0 && `${counted(unsound, ['result has', 'results have'])} defects.`,
    warned > 0 && `${counted(warned, ['result'])} came with warnings.`,
  ]
    .filter(Boolean)
    .join(' ');
}
