<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { SvelteSet } from 'svelte/reactivity';
  import { Hunks, Keep, Revert } from '$wails/go/core/Changes';
  import type { changeset, core } from '$wails/go/models';
  import { isCommittable } from '$src/state/commitDraft.svelte';
  import type { Conversation } from '$src/state/conversation.svelte';
  import type { DiffLine } from '$src/text/diff';
  import Diff from '$src/text/Diff.svelte';
  import Badge from '$src/ui/Badge.svelte';
  import Button from '$src/ui/Button.svelte';
  import Form from '$src/ui/Form.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import { Task } from '$src/ui/task.svelte';
  import TextField from '$src/ui/TextField.svelte';

  interface Props {
    conversation: Conversation;
    file: changeset.File;
    canCommit: boolean;
    isInitiallyOpen: boolean;
    onchange: () => Promise<void>;
  }

  let { conversation, file, canCommit, isInitiallyOpen, onchange }: Props = $props();

  const task = new Task();
  const expandedHunks = new SvelteSet<string>();
  let isOpenOverride = $state<boolean>();
  let hunks = $state.raw<core.Hunk[]>();
  let hunkLimit = $state(30);
  let commentedLine = $state.raw<DiffLine>();
  let comment = $state('');

  const draft = $derived(conversation.commitDraft);
  const choice = $derived(draft.getChoice(file));
  const isTickable = $derived(canCommit && isCommittable(file));
  const isOpen = $derived(isOpenOverride ?? (isInitiallyOpen && !file.kept));
  const nameIndex = $derived(file.path.lastIndexOf('/') + 1);
  const version = $derived(file.version);
  const Chevron = $derived(isOpen ? ChevronDown : ChevronRight);

  $effect(() => {
    const requested = version;
    hunks = undefined;
    if (isOpen) queueMicrotask(() => loadHunks(requested));
  });

  async function loadHunks(requested: typeof version): Promise<void> {
    try {
      const result = await Hunks(conversation.id, draft.scope, file);
      if (requested === version) hunks = result;
    } catch (failure) {
      await onchange(); // A version that is gone is followed by a new one.
      if (requested === version) task.fail(failure);
    }
  }

  async function keepChange(hunkId: string): Promise<void> {
    await task.run(() => Keep(conversation.id, draft.scope, file, hunkId));
    if (hunkId) await loadHunks(version);
    else isOpenOverride = undefined;
    await onchange();
  }

  async function revertChange(hunkId: string): Promise<void> {
    await task.run(() => Revert(conversation.id, draft.scope, file, hunkId));
    await onchange();
  }

  function toggleHunk(id: string): void {
    draft.toggleHunk(file, id, hunks?.map((hunk) => hunk.id) ?? []);
  }

  async function sendComment({ kind, number, text }: DiffLine): Promise<void> {
    const name = `${file.path}:${number}${kind === 'removed' ? ' (a line that was removed)' : ''}`;
    await conversation.comment(comment, { name, text });
    commentedLine = undefined;
    comment = '';
  }
</script>

{#snippet actions(subject: string, hunkId: string, isKept: boolean)}
  {const disabled = $derived(conversation.working || task.busy)}
  {#if isKept}
    <Badge tone="good">Kept</Badge>
  {:else}
    <Button
      look="quiet"
      icon={Check}
      label="Keep {subject}"
      {disabled}
      onclick={() => keepChange(hunkId)}
    />
  {/if}
  <Button
    look="quiet"
    icon={Undo}
    label="Revert {subject}"
    {disabled}
    onclick={() => revertChange(hunkId)}
  />
{/snippet}

<section aria-label={file.path}>
  <div class="row head">
    {#if canCommit}
      <label class="tick">
        <input
          type="checkbox"
          aria-label="Commit {file.path}"
          disabled={!isTickable}
          indeterminate={Array.isArray(choice)}
          bind:checked={() => choice === true, (isTicked) => draft.setFile(file, isTicked)}
        />
      </label>
    {/if}
    <button
      class="nav-item"
      aria-expanded={isOpen}
      title={file.path}
      onclick={() => (isOpenOverride = !isOpen)}
    >
      <Chevron aria-hidden="true" /><span class="truncate">{file.path.slice(nameIndex)}</span>
      {#if nameIndex > 0}<span class="hint truncate directory">
          {file.path.slice(0, nameIndex - 1)}
        </span>{/if}
      {#if file.status !== 'changed'}<span class="hint">{file.status}</span>{/if}
      {#if file.ignored}<span class="hint">ignored</span>{/if}
      {#if file.ignored && file.uncertain}<span class="hint">uncertain</span>{/if}
    </button>
    {@render actions(file.path, '', !!file.kept)}
  </div>
  <Problem {task} />
  {#if file.mixed}
    <p class="hint remark">Someone else changed the same lines, and the diff shows both.</p>
  {:else if file.edited && isOpen}
    <p class="hint remark">Someone else has changed it too. Their lines are left out.</p>
  {/if}
  {#if canCommit && file.commitBlocker}<p class="hint remark">{file.commitBlocker}</p>{/if}
  {#if isOpen && hunks}
    {#each hunks.slice(0, hunkLimit) as hunk, index (hunk.id)}
      {const subject = $derived(`part ${index + 1}`)}
      {const isFolded = $derived(hunk.kept && !expandedHunks.has(hunk.id))}
      <div class="hunk">
        {#if hunks.length > 1}
          <div class="row hunk-head">
            {#if isTickable}
              <label class="tick">
                <input
                  type="checkbox"
                  aria-label="Commit {subject}"
                  bind:checked={() => draft.isHunkTicked(file, hunk.id), () => toggleHunk(hunk.id)}
                />
              </label>
            {/if}
            <span class="grow hint label">Part {index + 1} of {hunks.length}</span>
            {#if isFolded}
              <Button
                look="quiet"
                aria-label="Show {subject}"
                onclick={() => expandedHunks.add(hunk.id)}
              >
                Show
              </Button>
            {/if}
            {@render actions(subject, hunk.id, !!hunk.kept)}
          </div>
        {/if}
        {#if !isFolded || hunks.length === 1}
          <Diff text={hunk.text} onpick={(line) => (commentedLine = line)} />
        {/if}
      </div>
    {:else}
      <p class="hint remark">
        There is no text to compare: it is empty, binary or over 2 MB, or only its permissions
        changed.
      </p>
    {/each}
    {#if hunks.length > hunkLimit}
      <Button look="quiet" onclick={() => (hunkLimit *= 3)}>Show more parts</Button>
    {/if}
  {/if}
  <!-- It stands apart from the hunks, which are drawn again at each of Dus's edits. -->
  {#if isOpen && commentedLine}
    {const line = $derived(commentedLine)}
    <div class="remark">
      <Form action="Send to Dus" submit={() => sendComment(line)}>
        <TextField label="Comment on line {line.number}" autofocus required bind:value={comment} />
        {#snippet others()}
          <Button look="quiet" onclick={() => (commentedLine = undefined)}>Cancel</Button>
        {/snippet}
      </Form>
    </div>
  {/if}
</section>

<style>
  section {
    border-bottom: 1px solid var(--line);
  }
  .head,
  .hunk-head {
    gap: 0;
    padding: 0.25rem 0.5rem 0.25rem 0.25rem;
  }
  .hunk-head {
    --control: 1.5rem;
    padding-block: 0.125rem;
  }
  .tick {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.75rem;
    height: var(--control);
  }
  .directory {
    flex-shrink: 1000;
  }
  .label {
    padding-left: 0.5rem;
  }
  .hunk {
    border-top: 1px solid var(--line);
    background: var(--inset);
  }
  .remark {
    padding: 0.5rem 0.75rem;
  }
</style>
