<!-- @component What an undo would put back, and what it leaves to the user. -->
<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { checkpoint } from '$wails/go/models';
  import Button from '$src/ui/Button.svelte';
  import Callout from '$src/ui/Callout.svelte';

  interface Props {
    outcome: checkpoint.Outcome;
    /** The conflicting and uncertain files that the user has ticked. */
    included: SvelteSet<string>;
  }

  let { outcome, included }: Props = $props();

  const [maxNames, maxCheckboxes] = [12, 200];
  const notCovered = $derived([...(outcome.unsaved ?? []), ...(outcome.excluded ?? [])]);

  function formatNames(names: string[]): string {
    const more = names.length > maxNames ? `\nand ${names.length - maxNames} more` : '';
    return names.slice(0, maxNames).join('\n') + more;
  }

  function setIncluded(names: string[], isIncluded: boolean): void {
    for (const name of names) {
      if (isIncluded) included.add(name);
      else included.delete(name);
    }
  }
</script>

{#snippet choices(title: string, hint: string, names: string[] | undefined)}
  {#if names?.length}
    {const areAllIncluded = $derived(names.every((name) => included.has(name)))}
    <Callout tone="warn" {title}>
      <p>{hint}</p>
      <div class="choices" role="group" aria-label={title}>
        {#each names.slice(0, maxCheckboxes) as name (name)}
          <label class="row mono">
            <input
              type="checkbox"
              bind:checked={() => included.has(name), (isTicked) => setIncluded([name], isTicked)}
            />
            <span class="verbatim">{name}</span>
          </label>
        {/each}
      </div>
      {#if names.length > 1}
        <Button look="quiet" onclick={() => setIncluded(names, !areAllIncluded)}>
          {areAllIncluded ? 'Untick' : 'Tick'} all {names.length}
        </Button>
      {/if}
    </Callout>
  {/if}
{/snippet}

{#if outcome.restored.length}
  <p class="box mono verbatim names">{formatNames(outcome.restored)}</p>
{:else if !outcome.conflicts?.length && !outcome.uncertain?.length && !outcome.unsaved?.length}
  <p class="faint">No file needs to be put back.</p>
{/if}
{@render choices(
  'These conflict with later edits',
  'They stay as they are. Tick one to put it back over those edits.',
  outcome.conflicts,
)}
{@render choices(
  'Someone else may have changed these',
  'They changed while a command or a service ran. Tick those to put back.',
  outcome.uncertain,
)}
{#if outcome.keptRefs?.length}
  <Callout title="These stay where you moved them in git">
    <p class="mono verbatim">{formatNames(outcome.keptRefs)}</p>
  </Callout>
{/if}
{#if notCovered.length}
  <Callout title="Not covered by checkpoints">
    <p class="mono verbatim">{formatNames(notCovered)}</p>
  </Callout>
{/if}

<style>
  .names {
    padding: 0.5rem 0.75rem;
  }
  .choices {
    overflow-y: auto;
    max-height: 10rem;
    margin-top: 0.375rem;
  }
  label {
    min-height: 1.5rem;
  }
</style>
