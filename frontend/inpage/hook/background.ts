// Tells the page's own requests, such as polling and autosave, from those that input caused.
// Code counts as caused by input unless it provably descends from before the first input.
import { BACKGROUND_REQUEST, BEGIN } from '../channel';

/** How many promise reactions after a background callback still count as its continuation. */
const maxMicrotasks = 40;

let receivedInput = false;
let remainingMicrotasks = 0;

export function isBackground(): boolean {
  return !receivedInput || remainingMicrotasks > 0;
}

function countDown(): void {
  if (--remainingMicrotasks > 0) queueMicrotask(countDown);
}

/** Marks the running callback as background work. The mark expires within the current task. */
export function enterBackground(): void {
  if (!receivedInput) return;
  if (remainingMicrotasks === 0) queueMicrotask(countDown);
  remainingMicrotasks = maxMicrotasks;
}

export function reportIfBackground(method: unknown, url: unknown): void {
  const verb = String(method).toUpperCase();
  if (verb === 'GET' || !isBackground() || !URL.canParse(String(url), document.baseURI)) return;
  const [absoluteURL] = new URL(String(url), document.baseURI).href.split('#');
  dispatchEvent(new CustomEvent(BACKGROUND_REQUEST, { detail: `${verb} ${absoluteURL}` }));
}

export function watchInput(): void {
  const noteInput = (): void => {
    receivedInput = true;
  };
  // A message may relay input from another frame.
  const types = [BEGIN, 'pointerdown', 'keydown', ...(window === top ? [] : ['message'])];
  for (const type of types) addEventListener(type, noteInput, { capture: true, passive: true });
}
