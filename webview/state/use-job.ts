import { signal } from '@preact/signals';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { isCancellation, toFailure } from '../../extension/protocol/errors';
import { sentence } from '../format';
import type { Model } from '../model/model';
import { type Notice, showNotice } from './activity';
import { Latest } from './latest';
import { Work } from './work';

/** A generator yields ever better values, such as a coarse one and then a fine one, and each is shown. */
export type JobTask<T> = (work: Work) => Promise<T> | AsyncGenerator<T, void>;

export interface JobOptions {
  /** How long a run may hold up a newer one in order to show its first value. */
  patienceMilliseconds?: number;
  /** Gives way to other work, and shows no progress. */
  background?: boolean;
  /** A value stays up when the model changes, until the new model has one. */
  outlastsModel?: boolean;
}

export interface JobState<T> {
  /** The newest value computed on this model. It stays up while the next is computed. */
  value: T | undefined;
  /** Whether the value is the final one for the present inputs. */
  current: boolean;
  /** The run for the present inputs was cancelled or has failed, so no such value is on its way. */
  halted: boolean;
}

/** Keeps the newest result of a task that is asked for again and again. Failures become notices. */
export class Job<T> {
  readonly result = signal<{ value: T; model: Model; work: Work; request: object | null } | null>(null);
  /** The request that was cancelled or failed, until another starts. */
  readonly halted = signal<object | null>(null);
  private readonly latest: Latest;
  /** Cancel is pressed on the task that runs, but means the newest, which may still be waiting. */
  private cancelNewest = () => {};
  private removeNotice: (() => void) | undefined;

  constructor(private readonly options: JobOptions = {}) {
    this.latest = new Latest(options.patienceMilliseconds ?? 300);
  }

  /** `request` identifies these inputs in the result. */
  start(label: string, model: Model, task: JobTask<T>, request: object = {}): void {
    const again = (name: string) => ({ label: name, run: () => this.start(label, model, task, request) });
    const onCancel = () => this.cancelNewest();
    this.cancelNewest = () => {
      this.latest.cancel();
      this.halted.value = request;
      this.notify({ severity: 'info', text: `${label} was cancelled.`, action: again('Run Again') });
    };
    this.notify(null);
    this.halted.value = null;
    this.latest.request(async ({ signal: abortSignal, shown }) => {
      const work = new Work(label, { signal: abortSignal, onCancel, background: this.options.background });
      try {
        const values = task(work);
        for await (const value of values instanceof Promise ? [values] : values) {
          if (abortSignal.aborted) return;
          this.replace({ value, model, work, request: null });
          shown();
        }
        const last = this.result.peek();
        if (last?.work === work) this.replace({ ...last, request });
        this.notify(null);
      } catch (error) {
        if (abortSignal.aborted || isCancellation(error)) return;
        this.halted.value = request;
        const text = `${label} failed: ${toFailure(error).message}`;
        this.notify({ severity: 'error', text: sentence(text), action: again('Try Again') });
      } finally {
        work.finish();
        if (this.result.peek()?.work !== work) work.dispose();
      }
    });
  }

  stop(): void {
    this.latest.cancel();
    this.notify(null);
    this.replace(null);
  }

  private replace(result: typeof this.result.value): void {
    const old = this.result.peek();
    this.result.value = result;
    if (old?.work !== result?.work) old?.work.dispose();
  }

  private notify(notice: Notice | null): void {
    this.removeNotice?.();
    this.removeNotice = notice ? showNotice(notice) : undefined;
  }
}

/**
 * Runs `task` on the model, and again whenever the model or one of `inputs` changes; the latest request wins.
 * A null task turns the job off. Whatever the task loads or owns is freed when its value is replaced.
 */
export function useJob<T>(
  label: string,
  model: Model,
  task: JobTask<T> | null,
  inputs: unknown[],
  options?: JobOptions,
): JobState<T> {
  const job = useMemo(() => new Job<T>(options), []);
  const request = useMemo(() => ({}), [model, task === null, ...inputs]);
  useLayoutEffect(() => () => job.stop(), [options?.outlastsModel || model]);
  useLayoutEffect(() => (task ? job.start(label, model, task, request) : job.stop()), [request]);
  const result = job.result.value;
  const usable = task !== null && result !== null && (options?.outlastsModel || result.model === model);
  return {
    value: usable ? result.value : undefined,
    current: usable && result.request === request,
    halted: job.halted.value === request,
  };
}
