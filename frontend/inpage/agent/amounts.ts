// Collects the numbers that may be amounts of money. The backend knows the currencies.

/** Bounds each of the walks: from the start of a root, and in both directions from the target. */
const maxTextNodes = 1200;
const maxAmounts = 150;
/** Dates and counters repeat one pattern many times, and must not use up maxAmounts. */
const maxAmountsPerPattern = 3;
const contextLength = 7;
const ignoredParents = 'script,style,noscript,template,textarea,pre,code,.cm-editor,.monaco-editor';
const numbers = /\p{Nd}+(?:[.,'’٫٬\s]\p{Nd}+)*/gu;

function collectTextNodes(
  root: Node,
  start: Node,
  direction: 'nextNode' | 'previousNode',
  limit = maxTextNodes,
): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  walker.currentNode = start;
  const nodes: Text[] = [];
  for (let count = 0; count < limit && walker[direction](); count++) {
    const node = walker.currentNode as Text;
    if (/\S/.test(node.data)) nodes.push(node);
  }
  return direction === 'nextNode' ? nodes : nodes.reverse();
}

function isDisplayed(node: Text): boolean {
  const parent = node.parentElement;
  if (!parent) return true;
  if (parent.closest(ignoredParents)) return false;
  return (parent.closest('select') ?? parent).checkVisibility();
}

/** Markup identifies a price whose currency is drawn by CSS, or written in a way that the backend does not know. */
function isMarkedAsPrice(node: Text): boolean {
  return node.parentElement?.matches('[itemprop=price],[class*=price i]') ?? false;
}

/** A currency sign is often in an element of its own, so each number is read with its neighbours. */
function* findInNodes(nodes: Text[]): Generator<[Text, string]> {
  const readShort = (node?: Text): string => {
    const text = node?.data.trim() ?? '';
    return text.length <= contextLength ? text : '';
  };
  for (const [index, node] of nodes.entries()) {
    if (!/\p{Nd}/u.test(node.data)) continue;
    const prefix = `${readShort(nodes[index - 1])} `;
    const text = `${prefix}${node.data.trim().slice(0, 2000)} ${readShort(nodes[index + 1])}`;
    const isPrice = isMarkedAsPrice(node);
    for (const match of text.matchAll(numbers)) {
      const end = match.index + match[0].length + contextLength;
      const snippet = text.slice(Math.max(0, match.index - contextLength), end);
      if (isPrice) yield [node, `¤${match[0]}`];
      else if (/[\p{Sc}\p{L}]/u.test(snippet)) yield [node, snippet.toWellFormed()];
    }
  }
}

/** Returns each number with a few characters of context, those nearest the target first. */
export function findAmounts(roots: (Document | ShadowRoot)[], target?: Element): string[] {
  const walks: Text[][] = [];
  if (target) {
    const root = target.getRootNode();
    const before = collectTextNodes(root, target, 'previousNode');
    walks.push([...before, ...collectTextNodes(root, target, 'nextNode')]);
  }
  for (const root of roots) {
    const first = collectTextNodes(root, root, 'nextNode', 50)[0];
    if (!first || first !== walks[0]?.[0]) walks.push(collectTextNodes(root, root, 'nextNode'));
  }
  const signed = new Set<string>();
  const others = new Set<string>();
  const patternCounts = new Map<string, number>();
  for (const [node, snippet] of walks.flatMap((nodes) => [...findInNodes(nodes)])) {
    const amounts = /\p{Sc}/u.test(snippet) ? signed : others;
    const pattern = snippet.replace(/[1-9]/g, '1');
    const count = patternCounts.get(pattern) ?? 0;
    if (amounts.size >= maxAmounts || amounts.has(snippet) || count >= maxAmountsPerPattern) {
      continue;
    }
    if (!isDisplayed(node)) continue;
    patternCounts.set(pattern, count + 1);
    amounts.add(snippet);
  }
  return [...signed, ...others];
}
