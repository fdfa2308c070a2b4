// Stored view state of earlier versions, brought up to date. Each function's input is frozen by a release.
import type { StepList } from '../../extension/protocol/kept-steps';
import type { Step } from '../../extension/protocol/steps';

type Values = Record<string, unknown>;

interface Version1 extends Values {
  view?: string;
  recipes?: { operation: string; params: Values }[];
  step?: number;
  appearance?: Values & { unit?: string | null };
  repair?: Values & { method?: string; resolution?: number };
  repairSteps?: Values;
  simplify?: Values & {
    limit?: string;
    triangles?: number | null;
    maxError?: number | null;
    method?: string;
  };
  enhance?: Values & { boost?: number };
}

/** Each part of a repair had a switch of its own, and null stood for a value that was not chosen. */
function stepOf(operation: string, params: Values = {}): Step {
  const given = Object.entries(params).filter(([, value]) => value !== null && value !== undefined);
  const skip = given.filter(([, value]) => value === false).map(([name]) => name);
  const options = Object.fromEntries(given.filter(([, value]) => typeof value !== 'boolean'));
  return { operation, ...(skip.length > 0 && { skip }), ...options } as Step;
}

/** Version 1 held the kept steps itself, and each view's options together with how it was drawn. */
export function fromVersion1(old: Version1): Values {
  const { recipes = [], step = 0, repairSteps, ...values } = old;
  const { unit = null, ...appearance } = old.appearance ?? {};
  const { method: repairMethod, resolution, ...repair } = old.repair ?? {};
  const { limit, triangles, maxError, method, ...simplify } = old.simplify ?? {};
  const { boost, ...enhance } = old.enhance ?? {};

  const targets = [{ triangles: triangles ?? undefined }, { maxError: maxError ?? undefined }];
  const [target, setAside] = limit === 'error' ? targets.toReversed() : targets;
  const inheritedSteps: StepList = {
    steps: recipes.map(({ operation, params }) => stepOf(operation, params)),
    shown: Math.min(step, recipes.length),
    assumeUnit: unit === null || unit === 'none' ? undefined : unit,
  };
  return {
    ...values,
    ...(old.view === 'repair' && repairMethod === 'rebuild' && { view: 'rebuild' }),
    appearance,
    unit,
    repair,
    simplify: { ...simplify, toError: limit === 'error', setAside },
    enhance,
    drafts: {
      repair: stepOf('repair', repairSteps),
      rebuild: stepOf('rebuild', { resolution }),
      simplify: stepOf('simplify', { ...target, method }),
      enhance: stepOf('enhance', { boost }),
    },
    inheritedSteps: recipes.length > 0 ? inheritedSteps : null,
  };
}
