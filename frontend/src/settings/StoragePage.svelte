<script lang="ts">
  import { onMount } from 'svelte';
  import { GetUsage, SetLimit } from '$wails/go/core/History';
  import type { checkpoint } from '$wails/go/models';
  import Form from '$src/ui/Form.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import Spinner from '$src/ui/Spinner.svelte';
  import { Task } from '$src/ui/task.svelte';
  import TextField from '$src/ui/TextField.svelte';
  import Section from './Section.svelte';

  const bytesPerMegabyte = 2 ** 20;
  const loading = new Task();
  let usage = $state.raw<checkpoint.Usage>();
  let limit = $derived(usage ? String(usage.limit / bytesPerMegabyte) : '');
  let isSaved = $state(false);

  const loadUsage = (): Promise<boolean> => loading.run(async () => (usage = await GetUsage()));
  const formatMegabytes = (bytes: number): string =>
    `${(bytes / bytesPerMegabyte).toLocaleString(undefined, { maximumFractionDigits: 1 })} MB`;

  onMount(loadUsage);

  async function saveLimit(): Promise<void> {
    isSaved = false;
    const digits = limit.replace(/\s|MB$/gi, '');
    if (!/^\d{0,8}$/.test(digits))
      throw new Error(`“${limit}” is not a whole number of megabytes, such as 2048`);
    usage = await SetLimit(Number(digits));
    isSaved = true;
  }
</script>

<Section
  title="Checkpoints"
  hint="The old content of the files that Dus changes, in all projects. It is kept for 30 days."
>
  <Problem task={loading} retry={loadUsage} />
  {#if usage}
    <p class="figure">{formatMegabytes(usage.bytes)} of {formatMegabytes(usage.limit)} used</p>
    <Form action="Save the limit" submit={saveLimit}>
      <TextField
        label="Limit in MB"
        hint="At the limit the oldest turns are deleted. What an undo overwrote always stays its 30 days."
        inputmode="numeric"
        bind:value={limit}
      />
      {#snippet others()}<p class="hint" role="status">{isSaved ? 'Saved.' : ''}</p>{/snippet}
    </Form>
  {:else if loading.busy}
    <p class="row faint" role="status"><Spinner /> Measuring</p>
  {/if}
</Section>
