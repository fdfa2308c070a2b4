import { defectsOf, introducedDefects } from '../../extension/protocol/findings';
import { VerdictIcon } from '../controls/verdict-icon';
import type { Model } from '../model/model';
import { inspectAs, savingKeyOf, usualFormat } from '../state/as-saved';
import { inspect } from '../state/inspection';
import { useJob } from '../state/use-job';
import { RoundingNote } from './rounding-note';

/** Says what an operation made worse. The check waits for the user to let go, and for all other work. */
export function NewDefects({ source, result }: { source: Model; result: Model }) {
  const { value: introduced } = useJob(
    'Checking the result',
    result,
    async (work) => {
      await work.rest();
      const [after] = await inspectAs(work, result, await inspect(work, result), [usualFormat()]);
      return defectsOf(after).length > 0 ? introducedDefects(await inspect(work, source), after) : [];
    },
    [source, savingKeyOf(result)],
    { background: true },
  );
  const worse = !!introduced?.length;
  const text = worse ? `The result has ${introduced.join(', ')}.` : 'No new defects.';
  return (
    <>
      <p class={worse ? 'note warning new-defects' : 'note new-defects'} role="status">
        <VerdictIcon level={introduced && (worse ? 'unsound' : 'sound')} />
        <span>{introduced ? text : 'Checking for new defects…'}</span>
      </p>
      {introduced && !worse && <RoundingNote result={result} />}
    </>
  );
}
