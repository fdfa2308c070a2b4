import type { Legend } from '../../../extension/protocol/color-scale';
import { KINDS, kindsToMark } from '../../../extension/protocol/findings';
import type { FindingKind, Highlight } from '../../../extension/protocol/operations/inspect';
import { KIND_COLORS } from '../../../extension/protocol/palette';
import type { Mark } from '../../drawables/marks';
import type { Model } from '../../model/model';
import { inspect } from '../../state/inspection';
import type { Work } from '../../state/work';

export interface KindMark extends Mark {
  kind: FindingKind;
}

export const markOf = (kind: FindingKind, highlight: Highlight): KindMark => ({
  kind,
  highlight,
  color: KIND_COLORS[kind],
  outlined: true,
});

/** Every defect of the model. */
export async function markDefects(work: Work, model: Model): Promise<KindMark[]> {
  const kinds = kindsToMark(await inspect(work, model));
  return Promise.all(
    kinds.map(async (kind) =>
      markOf(kind, (await work.run('highlight', { mesh: model.id, kind })).highlight),
    ),
  );
}

export function legendOf(marks: KindMark[]): Legend | undefined {
  const kinds = [...new Set(marks.map(({ kind }) => kind))].toReversed();
  if (kinds.length === 0) return undefined;
  return {
    title: marks.some(({ highlight }) => !highlight.complete)
      ? 'Too many to draw: an even sample'
      : undefined,
    swatches: kinds.map((kind) => ({ color: KIND_COLORS[kind], label: KINDS[kind].title.toLowerCase() })),
  };
}
