// Field values with their whitespace intact, for approval cards.
import { hide, isPassword } from './passwords';
import { valueOf } from './roles';
import { focused } from './tree';

/** A longer value is cut to one character more, by which the backend knows that it is incomplete. */
const maxValueLength = 20_000;

/** A field's text on each side of the selection. */
export interface Caret {
  before: string;
  after: string;
}

export function editorKind(element: Element): string {
  if (element.closest('.xterm')) return 'terminal';
  const editors = '.cm-editor,.CodeMirror,.monaco-editor,.ace_editor';
  return element.closest(editors) ? 'code' : '';
}

function limit(value: string): string {
  return [...hide(value).slice(0, 2 * maxValueLength + 2)].slice(0, maxValueLength + 1).join('');
}

/** Code editors draw one element for each line, and may keep the text out of their input element. */
function readEditorLines(element: Element): string | undefined {
  const editor = element.closest('.cm-editor,.CodeMirror,.monaco-editor,.ace_editor');
  const lines = editor?.querySelectorAll('.cm-line,.CodeMirror-line,.view-line,.ace_line');
  if (!lines?.length) return undefined;
  const texts = [...lines].map((line) =>
    line.querySelector('.cm-placeholder') ? '' : line.textContent,
  );
  return texts.join('\n').replaceAll('\u00a0', ' ').replaceAll('\u200b', '');
}

function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLInputElement) return element.type !== 'file';
  return element instanceof HTMLTextAreaElement;
}

/** The value as the page would send it. A password's is empty. */
export function exactValue(element: Element): string {
  if (isPassword(element)) return '';
  const code = readEditorLines(element);
  if (code !== undefined) return limit(code);
  if (isTextControl(element)) return limit(element.value);
  if (element instanceof HTMLElement && element.isContentEditable) {
    return element.innerText.trim() ? limit(element.innerText) : '';
  }
  return valueOf(element, maxValueLength);
}

function splitTextControl(control: HTMLInputElement | HTMLTextAreaElement): Caret {
  const { value, selectionStart, selectionEnd } = control;
  if (selectionStart !== null && selectionEnd !== null) {
    return { before: value.slice(0, selectionStart), after: value.slice(selectionEnd) };
  }
  // Email and number inputs expose the selected text but not its offsets.
  const selected = getSelection()?.toString() ?? '';
  const start = selected ? value.indexOf(selected) : -1;
  if (start < 0) return { before: value, after: '' };
  return { before: value.slice(0, start), after: value.slice(start + selected.length) };
}

function splitEditable(element: Element): Caret | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount || !element.contains(selection.anchorNode)) return undefined;
  const selected = selection.getRangeAt(0);
  const [before, after] = [new Range(), new Range()];
  before.selectNodeContents(element);
  before.setEnd(selected.startContainer, selected.startOffset);
  after.selectNodeContents(element);
  after.setStart(selected.endContainer, selected.endOffset);
  return { before: before.toString(), after: after.toString() };
}

/** Returns undefined unless the element is an editable field that has the keyboard focus. */
export function splitAtCaret(element: Element): Caret | undefined {
  if (focused() !== element || isPassword(element) || editorKind(element)) return undefined;
  let caret: Caret | undefined;
  if (isTextControl(element)) caret = splitTextControl(element);
  else if ((element as HTMLElement).isContentEditable) caret = splitEditable(element);
  return caret && { before: limit(caret.before), after: limit(caret.after) };
}
