// What a step would act on, for the policy to judge. The types mirror Target in Go.
import { isDrawn } from './boxes';
import { hintOf, isField, nameOf, tidy, wordsIn } from './names';
import { isPassword } from './passwords';
import { roleOf } from './roles';
import { lineage } from './tree';
import { type Caret, editorKind, exactValue, splitAtCaret } from './values';

interface Field {
  name: string;
  type: string;
  autocomplete: string;
  label: string;
  value: string;
  filled: boolean;
  hidden: boolean;
  disabled: boolean;
  masked: boolean;
  numeric: boolean;
  dropdown: boolean;
  maxLength: number;
  editor: string;
}

interface Form {
  action: string;
  method: string;
  submit: string;
  identifiers: string;
  submitIdentifiers: string;
  links: string;
  fields: Field[];
}

export interface Target {
  role: string;
  label: string;
  words: string;
  hint: string;
  tag: string;
  command: string;
  opensPopup: boolean;
  caret?: Caret;
  link?: string;
  field?: Field;
  form?: Form;
  submits: boolean;
  origin: string;
  dialog: string;
}

type Control = HTMLInputElement | HTMLButtonElement;

const mostFields = 200;
/** A popover that holds controls, such as a confirmation, counts as a dialog. */
const dialogs =
  'dialog,[role=dialog],[role=alertdialog],[aria-modal=true],[role=tooltip],[popover],.modal';

function isMasked(element: Element): boolean {
  const style = getComputedStyle(element).getPropertyValue('-webkit-text-security');
  return style !== '' && style !== 'none';
}

/** Reads attributes through the prototype, since a form's field can shadow getAttribute. */
function joinAttributes(element: Element, names: string[]): string {
  const values = names.map((name) => Element.prototype.getAttribute.call(element, name) ?? '');
  return tidy(values.join(' '), 200);
}

function listLinks(form: HTMLFormElement): string {
  const links = [...own(form, 'querySelectorAll').call(form, 'a[href]')].slice(0, 20);
  return links.map((link) => joinAttributes(link, ['href'])).join('\n');
}

/** Whether the element declares that it shows a menu, list, dialog or tab panel. */
function opensPopup(element: Element): boolean {
  if (isField(element)) return element.matches('[role=combobox][aria-expanded=true]');
  return element.matches(
    '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[role=tab],summary',
  );
}

export function fieldOf(element: Element): Field {
  const input = element as HTMLInputElement;
  const ticks = input.type === 'checkbox' || input.type === 'radio';
  const value = ticks && !input.checked ? '' : exactValue(element);
  const filled = Boolean(value || (!ticks && input.value));
  // An empty input that the keyboard skips is a decoy for autofill or for spam robots.
  const isDecoy = !filled && !ticks && element.matches('input[tabindex="-1"]');
  const hidden = isDecoy || !isDrawn(element);
  return {
    name: element.getAttribute('name') ?? element.id,
    type: isPassword(element) ? 'password' : (input.type ?? 'contenteditable'),
    autocomplete: element.getAttribute('autocomplete') ?? '',
    label: nameOf(element),
    value,
    filled,
    hidden,
    disabled: element.matches(':disabled'),
    masked: !hidden && isMasked(element),
    numeric: element.matches('[inputmode=numeric],[type=number],[type=tel]'),
    dropdown: element.matches('[role=combobox],[role=listbox]'),
    maxLength: Math.max(0, input.maxLength ?? 0),
    editor: editorKind(element),
  };
}

/** A field named "action" or "elements" hides the form's own property. */
function own<K extends keyof HTMLFormElement>(form: HTMLFormElement, name: K): HTMLFormElement[K] {
  return Reflect.get(HTMLFormElement.prototype, name, form);
}

function isSubmit(element: Element): element is Control {
  return element.matches('button,input') && /^(submit|image)$/.test((element as Control).type);
}

function formOf(form: HTMLFormElement, element: Element): Form {
  const members = [...own(form, 'elements')];
  const submit = isSubmit(element) ? element : members.find(isSubmit);
  return {
    action: submit?.hasAttribute('formaction') ? submit.formAction : own(form, 'action'),
    method: (submit?.formMethod || own(form, 'method')).toUpperCase(),
    submit: submit ? nameOf(submit) : '',
    identifiers: joinAttributes(form, ['id', 'name', 'class']),
    submitIdentifiers: submit ? joinAttributes(submit, ['id', 'name']) : '',
    links: listLinks(form),
    fields: members
      .filter((one) => isField(one) && !one.matches('[type=submit],[type=button],[type=reset]'))
      .slice(0, mostFields)
      .map(fieldOf),
  };
}

export function describe(element: Element): Target {
  const line = lineage(element);
  const link = line.find((one) => one.matches('a[href],area[href]'));
  const owner = 'form' in element ? (element as Control).form : element.closest('form');
  const form = owner instanceof HTMLFormElement ? owner : null;
  const dialog = line.find((one) => one.matches(dialogs));
  const href = link?.getAttribute('href') ?? '';
  return {
    role: roleOf(element) || 'text',
    label: nameOf(element),
    words: isField(element) ? '' : tidy((element as HTMLElement).innerText ?? ''),
    hint: hintOf(element),
    tag: element.localName,
    command: line.find((one) => one.matches('[data-command]'))?.getAttribute('data-command') ?? '',
    opensPopup: opensPopup(element),
    caret: splitAtCaret(element),
    link: link && (URL.canParse(href, link.baseURI) ? new URL(href, link.baseURI).href : href),
    field: isField(element) ? fieldOf(element) : undefined,
    form: form ? formOf(form, element) : undefined,
    submits: Boolean(form) && line.some(isSubmit),
    origin: self.origin,
    dialog: dialog ? wordsIn(dialog, 600) : '',
  };
}
