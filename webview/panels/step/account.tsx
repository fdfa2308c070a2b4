// What a step did, in the sentences and the figures that its definition gives.
import { definitionOf } from '../../../extension/protocol/steps';
import { figuresOf } from '../../../extension/protocol/table/figures';
import { Figure, Figures } from '../../controls/layout';
import { formatSize, formatTiming } from '../../format';
import type { Model } from '../../model/model';
import { unitOf } from '../../state/appearance';
import type { Derived } from '../../state/results';

const measured = (model: Model) => ({ ...model.info, unit: unitOf(model) });

export function Account({ result }: { result: Derived }) {
  const { step, outcome, model } = result;
  const told = definitionOf(step.operation).tell?.({ ...outcome, mesh: measured(model) }) ?? [];
  if (told.length === 0) return null;
  return (
    <ul class="account" aria-label="What was done">
      {told.map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
}

export function ResultFigures({
  source,
  result,
  stale,
}: {
  source: Model;
  result?: Derived;
  stale: boolean;
}) {
  const figures = result
    ? figuresOf(definitionOf(result.step.operation).result, result.outcome, measured(source))
    : [];
  const sizeOf = (model: Model) => formatSize(model.info.bounds, unitOf(model));
  return (
    <Figures stale={stale}>
      <Figure label="Size before">{sizeOf(source)}</Figure>
      <Figure label="Size after">{result && sizeOf(result.model)}</Figure>
      {figures.map(([title, text]) => {
        // A length's share of the diagonal would not fit beside it.
        const [figure, aside] = text.split(/ \((.*)\)/);
        return (
          <Figure key={title} label={title} tip={aside}>
            {figure}
          </Figure>
        );
      })}
      <Figure label="Time">{result && formatTiming(result.outcome)}</Figure>
    </Figures>
  );
}
