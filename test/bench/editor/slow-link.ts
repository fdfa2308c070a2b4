import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const BYTES_A_MILLISECOND = 20e6 / 8 / 1000;
const ROUND_TRIP_MILLISECONDS = 50;

/** A proxy on loopback to a port there. It counts what the browser receives, and can be 20 Mbit/s and 50 ms. */
export class SlowLink {
  throttled = false;
  bytesDown = 0;
  /** When each direction has sent all that it holds. Connections share the link. */
  private readonly freeAt = { down: 0, up: 0 };
  private readonly server;

  constructor(target: number) {
    this.server = createServer({ noDelay: true }, (browser) => {
      const vscode = connect({ port: target, host: '127.0.0.1', noDelay: true });
      this.relay(browser, vscode, 'up');
      this.relay(vscode, browser, 'down');
    }).unref();
  }

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  private relay(from: Socket, to: Socket, direction: 'down' | 'up') {
    let delivered = Promise.resolve();
    from.on('data', (data: Buffer) => {
      let due = performance.now();
      if (this.throttled) {
        this.freeAt[direction] = Math.max(this.freeAt[direction], due) + data.length / BYTES_A_MILLISECOND;
        due = this.freeAt[direction] + ROUND_TRIP_MILLISECONDS / 2;
      }
      delivered = delivered.then(async () => {
        if (due > performance.now())
          await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
        if (direction === 'down') this.bytesDown += data.length;
        to.write(data);
      });
    });
    from.on('close', () => void delivered.then(() => to.end()));
    from.on('error', () => to.destroy());
  }
}
