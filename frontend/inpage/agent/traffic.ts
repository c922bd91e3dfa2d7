// Relays what the hook sees of the page's traffic to the backend, through a CDP binding.
import { BACKGROUND_REQUEST, SOCKET_DECISION, SOCKET_MESSAGE, WATCH_SOCKETS } from '../channel';

function relay(event: Event): void {
  const { detail } = event as CustomEvent<unknown>;
  const report = Reflect.get(globalThis, 'dusReportTraffic') as (payload: string) => void;
  if (typeof detail !== 'string' || typeof report !== 'function') return;
  report(event.type === SOCKET_MESSAGE ? detail : JSON.stringify({ backgroundRequest: detail }));
}

export function listenToTraffic(): void {
  addEventListener(BACKGROUND_REQUEST, relay);
  addEventListener(SOCKET_MESSAGE, relay);
}

/** Makes the hook hold this document's outgoing WebSocket messages from now on. */
export function watchSockets(): void {
  dispatchEvent(new Event(WATCH_SOCKETS));
}

export function releaseMessage(id: number, allowed: boolean): void {
  dispatchEvent(new CustomEvent(SOCKET_DECISION, { detail: JSON.stringify({ id, allowed }) }));
}
