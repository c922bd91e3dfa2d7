import { enterBackground, isBackground, reportIfBackground } from './background';
import { type Cause, current, enter, finish, start } from './causes';
import { wrap } from './wrap';

const longestChain = 8;

/** The cause of a response's handlers, if the step should wait for it. */
function requesting(method: unknown, address: unknown): Cause {
  const cause = current();
  if (!cause || cause.requested.length >= longestChain) return null;
  const request = `${String(method).toUpperCase()} ${String(address).split('?')[0]}`;
  if (cause.waited > 0 && cause.requested.includes(request)) return null;
  return { step: cause.step, waited: 0, requested: [...cause.requested, request] };
}

function follow(cause: Cause, promise: unknown): Promise<unknown> {
  const background = isBackground();
  start(cause, promise);
  return (promise as Promise<unknown>).finally(() => {
    enter(cause);
    if (background) enterBackground();
    finish(promise);
  });
}

export function watchRequests(): void {
  wrap(window, 'fetch', (call, args) => {
    const [input, options] = args as [unknown, RequestInit | undefined];
    const request = input instanceof Request ? input : { method: 'GET', url: input };
    const method = options?.method ?? request.method;
    reportIfBackground(method, request.url);
    return follow(requesting(method, request.url), call(...args));
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'formData'] as const) {
    wrap(Response.prototype, name, (call, args) => follow(current(), call(...args)));
  }

  const opened = new WeakMap<object, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (call, args, self) => {
    opened.set(self as object, args);
    return call(...args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, self) => {
    const request = self as XMLHttpRequest;
    const [method, address] = opened.get(request) ?? [];
    const cause = requesting(method, address);
    const background = isBackground();
    reportIfBackground(method, address);
    const resume = (): void => {
      enter(cause);
      if (background) enterBackground();
    };
    request.addEventListener('readystatechange', resume, true);
    request.addEventListener('loadend', () => finish(request), { once: true });
    const result = call(...args);
    if (request.readyState !== request.DONE) start(cause, request);
    return result;
  });
}
