// Runs in an isolated world of each frame, where the page's scripts can neither see nor change it.
import type { Box } from './boxes';
import { aimAtElement, aimAtFocus, aimAtHidden, aimAtPoint, outOfFrame } from './aim';
import { readPageContext } from './context';
import { attach, choose, focus, reveal, scroll, selectContent, setValue } from './edit';
import { find } from './find';
import { arm, disarm, dragging, watchPresses } from './guard';
import { byId, idOf, Problem } from './ids';
import { look } from './look';
import { isPassword, watchPasswords } from './passwords';
import { nextFrames, noteBeginning, settle, watchDownloads } from './settle';
import { setSecret } from './secret';
import { listenToTraffic, releaseMessage, watchSockets } from './traffic';
import { adoptRoot, focused, listenToHook } from './tree';

function noteTyping(): void {
  isPassword(focused());
}

// document.open drops every listener, and adding one twice does nothing, so each call adds them.
function listen(): void {
  listenToHook();
  listenToTraffic();
  watchPresses();
  watchDownloads();
  addEventListener('input', noteTyping, true);
}

let chooser: HTMLInputElement | undefined;

const methods = {
  aimAtElement,
  aimAtFocus,
  aimAtHidden,
  aimAtPoint,
  choose,
  dragging,
  find,
  focus,
  nextFrames,
  outOfFrame,
  readPageContext,
  releaseMessage,
  reveal,
  scroll,
  selectContent,
  setSecret,
  setValue,
  watchSockets,
  begin(id: number): void {
    noteBeginning();
    arm(id);
  },
  attach(id: number, files: Parameters<typeof attach>[1]): void {
    attach(chooser && id === idOf(chooser) ? chooser : (byId(id) as HTMLInputElement), files);
  },
  /** Waits up to patience milliseconds for the step's work, then looks. */
  async look(shown: Box | null, patience: number): Promise<object> {
    const intruder = disarm();
    const settled = patience ? await settle(patience) : {};
    return { ...look(shown), ...settled, intruder };
  },
};

async function call(name: keyof typeof methods, args: unknown[]): Promise<string> {
  listen();
  try {
    return JSON.stringify({ value: await Reflect.apply(methods[name], null, args) });
  } catch (problem) {
    if (problem instanceof Problem) return JSON.stringify({ problem });
    throw problem;
  }
}

/** Takes a node that only the browser could find: a closed root, or a file chooser's input. */
function adopt(node: Node): number {
  if (node instanceof ShadowRoot) adoptRoot(node);
  if (node instanceof HTMLInputElement) chooser = node;
  return node instanceof Element ? idOf(node) : 0;
}

if (!('dus' in globalThis)) {
  Object.assign(globalThis, { dus: { call, byId, adopt } });
  listen();
  watchPasswords(document);
}
