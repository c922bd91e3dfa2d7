// Request interception does not see WebSocket messages, so they are held here until the backend decides.
import { SOCKET_DECISION, SOCKET_MESSAGE, WATCH_SOCKETS } from '../channel';
import { current, finish, start } from './causes';
import { wrap } from './wrap';

let watching = false;
let lastID = 0;
const pendingDecisions = new Map<number, (allowed: boolean) => void>();
/** The last held operation of each socket. Chaining on it keeps messages in order. */
const queues = new WeakMap<WebSocket, Promise<unknown>>();

/** Copies binary data, since the caller may reuse its buffer once send returns. */
function copyData(data: unknown): string | Blob {
  const binary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
  return binary ? new Blob([data as BlobPart]) : String(data);
}

async function requestDecision(url: string, data: string | Blob): Promise<boolean> {
  const text = typeof data === 'string' ? data : await data.text();
  const id = ++lastID;
  return new Promise((resolve) => {
    pendingDecisions.set(id, resolve);
    dispatchEvent(new CustomEvent(SOCKET_MESSAGE, { detail: JSON.stringify({ id, url, text }) }));
  });
}

function applyDecision(event: Event): void {
  const { detail } = event as CustomEvent<string>;
  const { id, allowed } = JSON.parse(detail) as { id: number; allowed: boolean };
  pendingDecisions.get(id)?.(allowed);
  pendingDecisions.delete(id);
}

function enqueue(socket: WebSocket, operation: () => unknown): void {
  const previous = queues.get(socket) ?? Promise.resolve();
  const done = previous.then(operation).catch(reportError);
  queues.set(socket, done);
  start(current(), done);
  void done.then(() => {
    if (queues.get(socket) === done) queues.delete(socket);
    finish(done);
  });
}

export function holdSocketMessages(): void {
  addEventListener(WATCH_SOCKETS, () => (watching = true));
  addEventListener(SOCKET_DECISION, applyDecision);
  wrap(WebSocket.prototype, 'send', (call, args, self) => {
    const socket = self as WebSocket;
    if (!watching || socket.readyState !== WebSocket.OPEN) return call(...args);
    const data = copyData(args[0]);
    return enqueue(socket, async () => (await requestDecision(socket.url, data)) && call(data));
  });
  wrap(WebSocket.prototype, 'close', (call, args, self) => {
    const socket = self as WebSocket;
    return queues.has(socket) ? enqueue(socket, () => call(...args)) : call(...args);
  });
}
