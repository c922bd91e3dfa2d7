<!-- @component Every undo, rewind and revert in the project that can be taken back. -->
<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import { onMount } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { List, Preview, TakeBack } from '$wails/go/core/History';
  import type { checkpoint, core } from '$wails/go/models';
  import { app } from '$src/state/app.svelte';
  import type { Conversation } from '$src/state/conversation.svelte';
  import { whenOf } from '$src/text/when';
  import Badge from '$src/ui/Badge.svelte';
  import Button from '$src/ui/Button.svelte';
  import Empty from '$src/ui/Empty.svelte';
  import Form from '$src/ui/Form.svelte';
  import Modal from '$src/ui/Modal.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import { Task } from '$src/ui/task.svelte';
  import RevertPreview from './RevertPreview.svelte';

  let { conversation }: { conversation: Conversation } = $props();

  const task = new Task();
  const included = new SvelteSet<string>();
  let entries = $state.raw<core.HistoryEntry[]>();
  let selected = $state.raw<{ entry: core.HistoryEntry; outcome: checkpoint.Outcome }>();

  const loadEntries = (): Promise<boolean> =>
    task.run(async () => (entries = await List(conversation.project)));

  onMount(loadEntries);

  function selectEntry(entry: core.HistoryEntry): void {
    included.clear();
    void task.run(async () => {
      selected = { entry, outcome: await Preview(conversation.project, entry.id) };
    });
  }

  async function takeBack(entry: core.HistoryEntry): Promise<void> {
    await TakeBack(conversation.project, entry.id, { names: [...included] });
    selected = undefined;
    await Promise.all([loadEntries(), conversation.pull()]);
  }
</script>

<Modal title="Undo history" onclose={() => (app.showingHistory = false)}>
  {#if selected}
    {const { entry, outcome } = $derived(selected)}
    <Form action="Take it back" submit={() => takeBack(entry)}>
      <p class="faint verbatim">{entry.summary}, {whenOf(entry.time)}</p>
      <RevertPreview {outcome} {included} />
      {#snippet others()}
        <Button look="quiet" onclick={() => (selected = undefined)}>Cancel</Button>
      {/snippet}
    </Form>
  {:else}
    <div class="stack">
      <Problem {task} retry={loadEntries} />
      {#if entries?.length}
        <p class="hint">What these overwrote is kept for 30 days.</p>
        <ul class="box list">
          {#each entries as entry (entry.id)}
            <li class="row">
              <div class="grow">
                <p class="truncate" title={entry.summary}>{entry.summary}</p>
                <p class="hint truncate">{whenOf(entry.time)} · {entry.paths.join(', ')}</p>
              </div>
              {#if entry.takenBack}<Badge>Taken back</Badge>{/if}
              <Button aria-label="Take back: {entry.summary}" onclick={() => selectEntry(entry)}>
                Take back…
              </Button>
            </li>
          {/each}
        </ul>
      {:else if entries}
        <Empty icon={History} title="Nothing to take back">
          Each undo, rewind and revert in this project is listed here for 30 days.
        </Empty>
      {/if}
    </div>
  {/if}
</Modal>
