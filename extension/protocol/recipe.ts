// A recipe is a list of steps in a file, NAME.meshlens.json.
import * as z from 'zod';
import { at, EngineError, toFailure } from './errors';
import { definitionOf, parseStep, type Step, STEP_NAMES, writtenOptionsOf } from './steps';
import { checkOptions } from './table/check';
import { unit } from './table/options';

export const RECIPE_SUFFIX = '.meshlens.json';
const VERSION = 1;

export interface Recipe {
  version: typeof VERSION;
  /** The unit of inputs whose format has none. */
  assumeUnit?: string;
  steps: Step[];
}

const recipeOf = (step: z.ZodType) =>
  z.strictObject({
    $schema: z.string().optional(),
    version: z.literal(VERSION).describe('The version of this format.'),
    assumeUnit: unit().optional().describe('The unit of inputs whose format has none.'),
    steps: z.array(step).describe('They run in order, each on the result of the one before.'),
  });

function parseJson(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch (error) {
    throw new EngineError('usage', `is not JSON: ${toFailure(error).message}`);
  }
}

/** Refuses, with the step's number and the cause, a recipe that could not be run. */
export function parseRecipe(text: string): Recipe {
  const json = parseJson(text);
  if (typeof json.version === 'number' && json.version > VERSION) {
    throw new EngineError('usage', `is a recipe of version ${json.version}, which needs a newer Mesh Lens`);
  }
  if (json.version !== VERSION || !Array.isArray(json.steps)) {
    throw new EngineError(
      'usage',
      `is not a recipe, which looks like { "version": ${VERSION}, "steps": [] }`,
    );
  }
  const { assumeUnit, steps } = checkOptions({ options: recipeOf(z.unknown()) }, json);
  return {
    version: VERSION,
    ...(assumeUnit && { assumeUnit }),
    steps: steps.map((step, index) => at(`step ${index + 1}`, () => parseStep(step))),
  };
}

export const formatRecipe = ({ version, assumeUnit, steps }: Recipe): string =>
  `${JSON.stringify({ version, assumeUnit, steps }, null, 2)}\n`;

/** For completion in the editor. */
export function recipeSchema(): object {
  const [first, ...others] = STEP_NAMES.map((name) => {
    const operation = z.literal(name).describe(definitionOf(name).summary);
    return z.strictObject({ operation, ...writtenOptionsOf(name).shape });
  });
  const schema = recipeOf(z.discriminatedUnion('operation', [first, ...others]));
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
}
