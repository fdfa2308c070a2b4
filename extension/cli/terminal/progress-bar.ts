import { basename } from 'node:path';
import type { Progress } from '../../protocol/engine';
import { paint, safe } from './text';

const cells = 24;
/** Quick work shows no bar, and a bar is redrawn no more often than this. */
const quietMilliseconds = 100;

/** One line on standard error that is redrawn in place, and only on a terminal. */
export class ProgressBar {
  private drawnAt = performance.now();
  private showing = false;
  private item?: { index: number; total: number; name: string };

  constructor(private readonly stream: NodeJS.WriteStream = process.stderr) {}

  /** From here on the bar measures the whole run, and names the file and its stage beside it. */
  startItem(index: number, total: number, name: string): void {
    this.item = { index, total, name };
    if (index > 0) this.drawnAt = -Infinity; // or the answers, each of which clears it, would keep it away
    this.show({ stage: '', fraction: 0 });
  }

  show({ stage, fraction }: Progress): void {
    if (!this.stream.isTTY || performance.now() - this.drawnAt < quietMilliseconds) return;
    this.drawnAt = performance.now();
    const { item } = this;
    const done = item ? item.index / item.total : Math.min(1, Math.max(0, fraction));
    const filled = Math.round(done * cells);
    const bar =
      paint('cyan', '━'.repeat(filled), this.stream) + paint('dim', '─'.repeat(cells - filled), this.stream);
    // A line that wraps could not be redrawn.
    const room = Math.max(0, (this.stream.columns || 80) - cells - 2);
    const words = item
      ? `${item.index + 1}/${item.total}  ${basename(item.name)}  ${stage}`
      : `${String(Math.floor(100 * done)).padStart(3)}%  ${stage}`;
    const label = safe(words).slice(0, room);
    this.stream.write(`\r${bar} ${label}\x1b[K`);
    this.showing = true;
  }

  clear(): void {
    if (this.showing) this.stream.write('\r\x1b[K');
    this.showing = false;
  }
}
