import { computed, type Signal, signal } from '@preact/signals';
import type { Progress } from '../../extension/protocol/engine';

/** Work under way, which the panel shows with its stage and a way to cancel it. */
export interface Activity {
  progress: Signal<Progress>;
  cancel(): void;
}

export const activities = signal<Activity[]>([]);
export const busy = computed(() => activities.value.length > 0);

/** Whether a slider or a handle is being held. */
export const dragging = signal(false);

export interface Notice {
  severity: 'error' | 'warning' | 'info';
  text: string;
  action?: { label: string; run(): void };
}

export const notices = signal<Notice[]>([]);

function addTo<T>(list: Signal<T[]>, item: T): () => void {
  list.value = [...list.peek(), item];
  return () => void (list.value = list.peek().filter((other) => other !== item));
}

/** Both return the function that takes it away again. */
export const showActivity = (activity: Activity) => addTo(activities, activity);
export const showNotice = (notice: Notice) => addTo(notices, notice);

/** Resolves once `condition`, which reads signals, holds. */
export function until(condition: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const holds = computed(condition);
    if (holds.peek()) return resolve();
    const stop = holds.subscribe((value) => {
      if (!value) return;
      stop();
      resolve();
    });
  });
}

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
