import type { ComputeOptions } from '../protocol/engine';
import { EngineError, type Setting } from '../protocol/errors';
import { parseByteSize } from './byte-size';

/** The chunk planner's refusal, which gives its budget to one decimal, and so to 5% at worst. */
const TOO_LITTLE = /of working memory, and has (.+)$/;
const ROUNDING = 0.05;

function causeOf({ kind, message }: EngineError, options: ComputeOptions): Setting | undefined {
  const budget = parseByteSize(TOO_LITTLE.exec(message)?.[1].replace('bytes', '') ?? '');
  // The budget is the smaller of the limit and what is free.
  if (budget && options.memoryLimit && budget >= (1 - ROUNDING) * options.memoryLimit) return 'memoryLimit';
  // `auto` would have gone on with the CPU.
  return options.backend === 'cuda' && (kind === 'device' || kind === 'deviceMemory') ? 'backend' : undefined;
}

/** The same error, naming the user's setting where that is what caused it. */
export function blameSetting(error: unknown, options: ComputeOptions): unknown {
  if (error instanceof EngineError) error.details.setting ??= causeOf(error, options);
  return error;
}
