import { DEFECT_KINDS, type Inspection } from '../../../extension/protocol/operations/inspect';
import { countOf, KINDS, partCount } from '../../../extension/protocol/findings';
import { verdictOf } from '../../../extension/protocol/verdict';
import { Note } from '../../controls/layout';
import { VerdictIcon } from '../../controls/verdict-icon';
import { formatCount } from '../../format';
import { unit } from '../../state/appearance';

interface OutcomeProps {
  before: Inspection | undefined;
  after: Inspection | undefined;
}

function change(before: number, after: number | undefined): string | undefined {
  if (after === undefined) return undefined;
  return after === 0 ? 'mended' : after > before ? 'worse' : undefined;
}

/** The findings before and after, kind by kind. */
export function Outcome({ before, after }: OutcomeProps) {
  if (!before) return null;
  const kinds = DEFECT_KINDS.filter(
    (kind) => countOf(before, kind) > 0 || (after && countOf(after, kind) > 0),
  );
  const verdict = after && verdictOf(after, unit.value);
  const parts = after ? partCount(after) : 0;
  return (
    <>
      {kinds.length > 0 && (
        <table class="counts" aria-label="Findings before and after" aria-busy={!after}>
          <thead>
            <tr>
              <td />
              <th scope="col">Before</th>
              <th scope="col">After</th>
            </tr>
          </thead>
          <tbody>
            {kinds.map((kind) => {
              const [was, is] = [countOf(before, kind), after && countOf(after, kind)];
              return (
                <tr key={kind}>
                  <th scope="row">{KINDS[kind].title}</th>
                  <td>{formatCount(was)}</td>
                  <td class={change(was, is)}>{is === undefined ? '…' : formatCount(is)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {verdict?.level === 'sound' && (
        <p class="note warning" role="status">
          <VerdictIcon level="sound" />
          <span>{verdict.text}</span>
        </p>
      )}
      {verdict?.level === 'sound' && parts > 1 && (
        <Note warning>
          The {formatCount(parts)} parts do not touch, so they would print loose. Keep the result, and
          Findings shows each.
        </Note>
      )}
    </>
  );
}
