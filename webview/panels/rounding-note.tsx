import { introducedDefects } from '../../extension/protocol/findings';
import { capacityOf, FORMATS, formatNames, WRITABLE_FORMATS } from '../../extension/protocol/formats';
import type { Inspection } from '../../extension/protocol/operations/inspect';
import { verdictOf } from '../../extension/protocol/verdict';
import { Note } from '../controls/layout';
import type { Model } from '../model/model';
import { inspectAs, savingKeyOf, savingOptionsOf } from '../state/as-saved';
import { inspectionOf } from '../state/inspection';
import { useJob } from '../state/use-job';

const ROUNDING = WRITABLE_FORMATS.filter((format) => capacityOf(format).positions === 'float');

function describeRounding(own: Inspection, rounded: Inspection[]): string | undefined {
  const namesByHarm = new Map<string, Set<string>>();
  rounded.forEach((inspection, index) => {
    const harm = introducedDefects(own, inspection).join(', ');
    if (harm)
      namesByHarm.set(harm, (namesByHarm.get(harm) ?? new Set<string>()).add(FORMATS[ROUNDING[index]].name));
  });
  if (namesByHarm.size === 0) return undefined;
  const harms = [...namesByHarm].map(
    ([harm, names]) => `Saving as ${[...names].join(' or ')} rounds it, which gives it ${harm}.`,
  );
  return `${harms.join(' ')} Saving as ${formatNames(({ holds, seldomMeshes }) => holds?.positions === 'double' && !seldomMeshes)} does not.`;
}

/** Says which formats would spoil a result that is in itself a solid. */
export function RoundingNote({ result }: { result: Model }) {
  const own = inspectionOf(result).value;
  // What Make solid gave is kept sound in any format.
  const solid = own && verdictOf(own).level !== 'unsound' && !savingOptionsOf(result).keepSound;
  const { value: text } = useJob(
    'Checking the result',
    result,
    solid ? async (work) => describeRounding(own, await inspectAs(work, result, own, ROUNDING)) : null,
    [savingKeyOf(result)],
    { background: true },
  );
  return text ? <Note warning>{text}</Note> : null;
}
