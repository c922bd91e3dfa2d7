import { enterBackground, isBackground } from './background';
import { type Cause, current, enter, finish, start } from './causes';
import { wrap } from './wrap';

const longestWait = 500;
const frameLength = 16;

/** The cause of a callback that will run after a delay, if the step should wait for it. */
function after(cause: Cause, delay: number, callback: unknown): Cause {
  if (!cause || delay > longestWait || cause.waited >= longestWait) return null;
  // A loop that starts with the page is its background. One that a click starts may be a transition.
  if (cause.step.loading && cause.callback === callback) return null;
  return { ...cause, waited: cause.waited + Math.max(delay, frameLength / 2), callback };
}

function follow(
  name: 'setTimeout' | 'setInterval' | 'requestAnimationFrame',
  key: (id: unknown) => unknown,
): void {
  wrap(window, name, (call, [callback, ...rest]) => {
    if (typeof callback !== 'function') return call(callback, ...rest);
    const parent = current();
    const background = name !== 'requestAnimationFrame' && isBackground();
    const repeats = name === 'setInterval';
    let delay = Number(rest[0]) || 0;
    if (name === 'requestAnimationFrame') delay = frameLength * (parent?.step.loading ? 16 : 1);
    let cause = repeats && parent?.step.loading ? null : after(parent, delay, callback);
    const id = call(
      function (this: unknown, ...args: unknown[]): unknown {
        enter(cause);
        if (background) enterBackground();
        cause = repeats ? after(cause, delay, callback) : null;
        if (!cause) finish(key(id));
        return Reflect.apply(callback, this, args);
      },
      ...rest,
    );
    start(cause, key(id));
    return id;
  });
}

// Schedulers such as React's go on in a message to themselves. One sent just before carries the cause.
function followMessages(): void {
  const { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2);
  const queued: { cause: Cause }[] = [];
  port1.onmessage = () => {
    const next = queued.shift();
    enter(next?.cause ?? null);
    finish(next);
  };
  wrap(MessagePort.prototype, 'postMessage', (call, args) => {
    const next = { cause: after(current(), 0, null) };
    if (next.cause) {
      queued.push(next);
      start(next.cause, next);
      post(null);
    }
    return call(...args);
  });
}

export function watchTimers(): void {
  const timer = (id: unknown): unknown => id;
  const frame = (id: unknown): unknown => -Number(id);
  follow('setTimeout', timer);
  follow('setInterval', timer);
  follow('requestAnimationFrame', frame);
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    wrap(window, name, (call, args) => {
      finish((name === 'cancelAnimationFrame' ? frame : timer)(args[0]));
      return call(...args);
    });
  }
  followMessages();
}
