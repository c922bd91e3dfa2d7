import { SvelteMap } from 'svelte/reactivity';
import type { changeset } from '$wails/go/models';

export type ChangeScope = 'session' | 'uncommitted' | 'branch';

/** All of a file, none of it, or the ids of some hunks. */
type Choice = boolean | string[];

export function isCommittable(file: changeset.File): boolean {
  return !file.ignored && !file.commitBlocker;
}

/** What the user has ticked and typed in the Changes panel. */
export class CommitDraft {
  scope = $state<ChangeScope>('session');
  message = $state('');
  readonly #choices = new SvelteMap<string, Choice>();

  /** A file starts ticked, unless someone else may have changed it. */
  getChoice(file: changeset.File): Choice {
    if (!isCommittable(file)) return false;
    return this.#choices.get(this.#getKey(file)) ?? !file.uncertain;
  }

  setFile(file: changeset.File, isTicked: boolean): void {
    this.#choices.set(this.#getKey(file), isTicked);
  }

  isHunkTicked(file: changeset.File, id: string): boolean {
    const choice = this.getChoice(file);
    return typeof choice === 'boolean' ? choice : choice.includes(id);
  }

  /** Only ticked hunks are remembered, so one that changes afterwards is not committed unseen. */
  toggleHunk(file: changeset.File, id: string, allIds: string[]): void {
    const ticked = allIds.filter((other) => this.isHunkTicked(file, other) !== (other === id));
    const isUniform = ticked.length === 0 || ticked.length === allIds.length;
    this.#choices.set(this.#getKey(file), isUniform ? ticked.length > 0 : ticked);
  }

  listSelections(files: changeset.File[]): changeset.Selection[] {
    return files.flatMap((file) => {
      const choice = this.getChoice(file);
      if (choice === false) return [];
      return [choice === true ? { file } : { file, hunks: choice }];
    });
  }

  clear(): void {
    this.message = '';
    this.#choices.clear();
  }

  #getKey(file: changeset.File): string {
    return `${this.scope}:${file.path}`;
  }
}
