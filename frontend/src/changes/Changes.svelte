<!-- @component The panel's tab for reviewing and committing changes. -->
<script lang="ts">
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import History from '@lucide/svelte/icons/history';
  import { Commit, List } from '$wails/go/core/Changes';
  import { GetStatus } from '$wails/go/core/Worktrees';
  import type { changeset, core } from '$wails/go/models';
  import type { PanelProps } from '$src/panel/tabs';
  import { app } from '$src/state/app.svelte';
  import type { ChangeScope } from '$src/state/commitDraft.svelte';
  import { singleFlight } from '$src/state/singleFlight';
  import Button from '$src/ui/Button.svelte';
  import Empty from '$src/ui/Empty.svelte';
  import Form from '$src/ui/Form.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import Segmented from '$src/ui/Segmented.svelte';
  import { Task } from '$src/ui/task.svelte';
  import TextField from '$src/ui/TextField.svelte';
  import ChangedFile from './ChangedFile.svelte';
  import WorktreeBar from './WorktreeBar.svelte';

  let { conversation }: PanelProps = $props();

  const [initiallyOpenCount, busyRefreshDelayMillis] = [5, 400];
  const scopes: { value: ChangeScope; label: string }[] = [
    { value: 'session', label: 'Session' },
    { value: 'uncommitted', label: 'Uncommitted' },
    { value: 'branch', label: 'Branch' },
  ];
  const emptyTexts: Record<ChangeScope, string> = {
    session: 'What Dus or its commands write appears here until it is committed.',
    uncommitted: 'Everything in this folder is committed.',
    branch: 'This branch has nothing that its base lacks.',
  };

  const loading = new Task();
  let loaded = $state.raw<{ scope: ChangeScope; list: core.ChangeList }>();
  let worktree = $state.raw<changeset.WorktreeStatus>();
  let ignoredLimit = $state(20);

  const draft = $derived(conversation.commitDraft);
  const list = $derived(loaded?.scope === draft.scope ? loaded.list : undefined);
  const files = $derived(list?.files ?? []);
  const certain = $derived(files.filter((file) => !file.ignored && !file.uncertain));
  const uncertain = $derived(files.filter((file) => !file.ignored && file.uncertain));
  const ignored = $derived(files.filter((file) => file.ignored));
  const canCommit = $derived(!!list?.isRepository && draft.scope !== 'branch');
  const selections = $derived(draft.listSelections(files));
  const isDiscarded = $derived(worktree?.exists === false);
  const lastSeq = $derived(conversation.transcript.lastSeq);

  async function loadChanges(): Promise<void> {
    const { scope } = draft;
    if (!conversation.id && scope === 'session') {
      loaded = { scope, list: { files: [], isComplete: true, isRepository: true } };
      return;
    }
    const id = await conversation.start();
    worktree = conversation.worktree ? await GetStatus(id) : undefined;
    loaded = isDiscarded ? undefined : { scope, list: await List(id, scope) };
  }

  const refresh = singleFlight(async () => {
    await loading.run(loadChanges);
    // Each refresh runs git, so a busy turn is followed with a delay.
    if (conversation.working)
      await new Promise((resolve) => setTimeout(resolve, busyRefreshDelayMillis));
  });

  $effect(() => {
    void [lastSeq, draft.scope, app.showingHistory];
    queueMicrotask(refresh);
  });

  async function commit(): Promise<void> {
    try {
      await Commit(conversation.id, draft.scope, draft.message, selections);
      draft.clear();
    } finally {
      await refresh();
    }
  }
</script>

<svelte:window onfocus={refresh} />

{#snippet group(groupFiles: changeset.File[], openCount: number)}
  {#each groupFiles as file, index (draft.scope + file.path)}
    <ChangedFile
      {conversation}
      {file}
      {canCommit}
      isInitiallyOpen={index < openCount}
      onchange={refresh}
    />
  {/each}
{/snippet}

<div class="pane" role="region" aria-label="Changes">
  <div class="row bar">
    <div class="row grow scopes">
      <Segmented label="Changes to show" options={scopes} bind:value={draft.scope} />
    </div>
    <Button
      look="quiet"
      icon={History}
      label="Undo history"
      onclick={() => (app.showingHistory = true)}
    />
  </div>
  {#if worktree?.exists}<WorktreeBar {conversation} status={worktree} onchange={refresh} />{/if}
  <div class="grow files">
    <Problem task={loading} retry={refresh} />
    {#if isDiscarded}
      <Empty icon={GitBranch} title="This worktree was discarded">
        The undo history can bring it back for 30 days.
      </Empty>
    {:else if list && files.length === 0}
      <Empty icon={FileDiff} title="No changes">{emptyTexts[draft.scope]}</Empty>
    {:else if list?.baseBranch}
      <p class="hint heading">Against {list.baseBranch}, with what is not committed yet</p>
    {/if}
    {@render group(certain, initiallyOpenCount)}
    {#if uncertain.length}
      <p class="hint heading">
        Someone else may have made these, while a command or a service ran.
      </p>
      {@render group(uncertain, initiallyOpenCount - certain.length)}
    {/if}
    {@render group(ignored.slice(0, ignoredLimit), 0)}
    {#if ignored.length > ignoredLimit}
      <Button look="quiet" onclick={() => (ignoredLimit *= 5)}>Show more ignored files</Button>
    {/if}
    {#if list && !list.isComplete}
      <p class="hint heading">Only the first {files.length} files are listed.</p>
    {/if}
  </div>
  {#if canCommit && certain.length + uncertain.length > 0}
    <div class="commit">
      <Form
        action="Commit {selections.length} {selections.length === 1 ? 'file' : 'files'}"
        submit={commit}
      >
        <TextField label="Commit message" bind:value={draft.message} />
      </Form>
    </div>
  {/if}
</div>

<style>
  .scopes {
    --segment-padding: 0.625rem;
    font-size: var(--size-sm);
  }
  .files {
    display: flex;
    flex-direction: column;
    overflow-y: auto;
  }
  .heading {
    padding: 0.5rem 0.75rem;
    border-bottom: 1px solid var(--line);
  }
  .commit {
    overflow-y: auto;
    flex: none;
    max-height: 50%;
    padding: 0.75rem;
    border-top: 1px solid var(--line);
  }
</style>
