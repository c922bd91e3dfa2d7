import { expect, test } from 'vitest';
import { CommitDraft } from './commitDraft.svelte';

const file = { path: 'a', status: 'changed', version: '1' };

test('only files that are certain and committable start ticked', () => {
  const others = [{ uncertain: true }, { ignored: true }, { commitBlocker: 'A conflict.' }].map(
    (fields, index) => ({ ...file, path: `other${index}`, ...fields }),
  );
  expect(new CommitDraft().listSelections([file, ...others])).toEqual([{ file }]);
});

test('a hunk that appears after another was unticked is not ticked', () => {
  const draft = new CommitDraft();
  draft.toggleHunk(file, 'second', ['first', 'second']);
  expect(draft.listSelections([file])).toEqual([{ file, hunks: ['first'] }]);
  expect(draft.isHunkTicked(file, 'third')).toBe(false);
  draft.toggleHunk(file, 'first', ['first', 'second']);
  expect(draft.listSelections([file])).toEqual([]);
});
