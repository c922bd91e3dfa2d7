// What a step's page shows of itself, for the website rules. The type mirrors PageContext in Go.
import { findAmounts } from './amounts';
import { boxOf, isDrawn } from './boxes';
import { fieldOf } from './describe';
import { byId } from './ids';
import { tidy, wordsIn } from './names';
import { lineage } from './tree';

const mostFields = 100;
const dialogs = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
const wholePage = 'html,body,main,[role=main]';
const pageMargins = 'footer,aside,[role=contentinfo]';
const consentNames =
  /cookie.?(banner|bar|notice|consent|law|popup|modal|dialog|wall|bot|message|warning|notif)|consent.?(banner|bar|manager|popup|modal|dialog)|onetrust|didomi|usercentrics|truste[-_]|qc-cmp|cmpbox|osano-cm|cc-(window|banner)/i;
const fieldKinds =
  'input:not([type=hidden],[type=checkbox],[type=radio],[type=submit],[type=button],[type=reset],[type=image]),' +
  'select,textarea,[contenteditable]:not([contenteditable=false])';

function codeOf(element: Element): string {
  return ['id', 'class', 'aria-label'].map((name) => element.getAttribute(name) ?? '').join(' ');
}

function floats(element: Element): boolean {
  return element.matches(dialogs) || /fixed|sticky/.test(getComputedStyle(element).position);
}

/** The words of the nearest container that says more than its controls do. */
function blockOf(line: Element[]): string {
  let words = '';
  for (const element of line.slice(1, 7)) {
    // A frame's whole document may be a banner.
    if (element.matches(wholePage) && (window === top || element.localName === 'html')) break;
    const wider = wordsIn(element, 1200);
    if (words && wider.endsWith('…')) break;
    words = wider;
    const controls = [...element.querySelectorAll('a,button,[role=button]')].slice(0, 20);
    if (words.length > controls.reduce((sum, one) => sum + wordsIn(one).length + 1, 10)) break;
  }
  return words;
}

function describeControl(control: Element): string {
  const attribute = (name: string): string =>
    Element.prototype.getAttribute.call(control, name)?.slice(0, 40) ?? '';
  if (control instanceof HTMLFormElement) return attribute('action');
  return `${control.textContent.trim().slice(0, 40)} ${attribute('href')}`;
}

/** The words and addresses of the controls at the page's two ends, where a way to sign out is. */
function controls(): string {
  // Slicing the NodeList in place avoids wrapping every link of a long page in an object.
  const all = document.querySelectorAll('a,button,[role=menuitem],form');
  const slice = (start: number, end?: number): Element[] =>
    Array.prototype.slice.call(all, start, end) as Element[];
  return (all.length > 200 ? [...slice(0, 150), ...slice(-50)] : slice(0))
    .map(describeControl)
    .join('\n');
}

function stored(): { name: string }[] {
  try {
    return [localStorage, sessionStorage]
      .flatMap(Object.keys)
      .slice(0, 100)
      .map((name) => ({ name }));
  } catch {
    return []; // a sandboxed frame has no storage
  }
}

/** id is the target's, or 0 in a document that only frames it. */
export function readPageContext(id: number): object {
  const line = id ? lineage(byId(id)) : [];
  const inner = line.filter((one) => !one.matches(wholePage));
  const roots = new Set([document, ...line.map((one) => one.getRootNode() as ShadowRoot)]);
  // One query serves all kinds, since each one scans the whole document.
  const candidates = [...roots].flatMap((root) => [
    ...root.querySelectorAll(`h1,h2,iframe,address,${fieldKinds}`),
  ]);
  const select = (selector: string): Element[] =>
    candidates.filter((one) => one.matches(selector)).slice(0, 500);
  const all = (selector: string): Element[] => select(selector).filter(isDrawn);
  const layer = inner.find(floats);
  const link = line.find((one) => one.matches('a[href]'));
  const heading = select('h1').find(isDrawn) ?? select('h2').find(isDrawn);
  return {
    url: location.href,
    language: line.find((one) => one.matches('[lang]'))?.getAttribute('lang') ?? '',
    amounts: findAmounts([...roots], line[0]),
    showsPostalAddress: all('address').some((one) => !one.closest(pageMargins)),
    inPageMargin: inner.some((one) => one.matches(pageMargins)),
    title: tidy(document.title),
    heading: heading ? wordsIn(heading) : '',
    layer: layer ? wordsIn(layer, 1500) : '',
    dialog: layer?.matches(dialogs) ?? false,
    consentLayer: inner.some(
      (one) => consentNames.test(codeOf(one)) && !one.querySelector('main,h1 ~ * form'),
    ),
    captchaLayer: inner.slice(0, 4).some((one) => /captcha|turnstile/i.test(codeOf(one))),
    scripted:
      link?.matches('[onclick],[data-method],[data-turbo-method],[hx-post],[hx-delete]') ?? false,
    columnHead: inner.some((one) =>
      one.matches('thead th,th[scope=col],th[aria-sort],[role=columnheader]'),
    ),
    block: blockOf(line),
    fields: all(fieldKinds).slice(0, mostFields).map(fieldOf),
    frames: all('iframe')
      .filter((frame) => boxOf(frame).height > 10)
      .map((frame) => (frame as HTMLIFrameElement).src),
    controls: controls(),
    stored: stored(),
  };
}
