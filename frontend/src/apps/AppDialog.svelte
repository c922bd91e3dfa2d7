<script lang="ts">
  import { Disconnect, SetEnabled } from '$wails/go/core/Connectors';
  import type { connectors } from '$wails/go/models';
  import VaultNeeded from '$src/mcp/VaultNeeded.svelte';
  import Section from '$src/settings/Section.svelte';
  import Badge from '$src/ui/Badge.svelte';
  import Button from '$src/ui/Button.svelte';
  import Callout from '$src/ui/Callout.svelte';
  import Checkbox from '$src/ui/Checkbox.svelte';
  import ConfirmButton from '$src/ui/ConfirmButton.svelte';
  import Modal from '$src/ui/Modal.svelte';
  import Problem from '$src/ui/Problem.svelte';
  import { Task } from '$src/ui/task.svelte';
  import ConnectForm from './ConnectForm.svelte';
  import { extras } from './extras';
  import ToolSettings from './ToolSettings.svelte';

  interface Props {
    entry: connectors.Entry;
    project: string;
    remark: string;
    onclose: () => void;
  }

  let { entry, project, remark = $bindable(), onclose }: Props = $props();

  const task = new Task();
  /** What the form starts with, while it is open for a further or an expired account. */
  let adding = $state.raw<Record<string, string>>();

  const added = $derived(entry.status !== 'available');
  const Details = $derived(extras[entry.kind]?.Details);

  /** The account of the last Disconnect, which is tried again once a locked vault is open. */
  let disconnectedAccount = '';

  function disconnect(account: string): void {
    disconnectedAccount = account;
    void task.run(async () => (remark = await Disconnect(project, entry.id, account)));
  }

  function connected(): void {
    adding = undefined;
    remark = '';
  }
</script>

<Modal title={entry.name} wide {onclose}>
  <div class="stack page">
    <p class="faint verbatim">{entry.description}</p>
    <Problem {task} />
    <VaultNeeded {task} onopen={() => disconnect(disconnectedAccount)} />
    {#if remark}<Callout role="status" title="Disconnected">{remark}</Callout>{/if}
    {#if entry.offInProject}
      <Callout title="Off in this project">
        Its .duscode/config.json turns this app off. Remove the entry there to use it.
      </Callout>
    {/if}
    {#if added || entry.off}
      <Checkbox
        label="Let Dus use {entry.name}"
        hint="While this is off, Dus cannot see or use its tools, in any project."
        bind:checked={() => !entry.off, (on) => task.run(() => SetEnabled(entry.id, on))}
      />
    {/if}
    {#if Details}<Details {entry} disconnect={() => disconnect('')} />{/if}
    {#if entry.accounts?.length}
      <Section title="Accounts" hint="Every card says which account it is for.">
        {#snippet control()}
          {#if !adding}<Button onclick={() => (adding = {})}>Add an account</Button>{/if}
        {/snippet}
        <ul class="box list">
          {#each entry.accounts as { key, name, identity, values, expired } (key)}
            <li class="row">
              <span class="truncate">{name}</span>
              {#if name !== identity}<span class="hint truncate">{identity}</span>{/if}
              <Badge tone={expired ? 'warn' : 'good'}>{expired ? 'Expired' : 'Connected'}</Badge>
              <span class="grow"></span>
              <Button
                look={expired ? 'primary' : 'quiet'}
                aria-label="Reconnect {name}"
                onclick={() => (adding = { ...values })}
              >
                Reconnect
              </Button>
              <ConfirmButton action="Disconnect" subject={name} onconfirm={() => disconnect(key)} />
            </li>
          {/each}
        </ul>
      </Section>
    {/if}
    {#if entry.form && (adding || !added)}
      {#key adding}
        <ConnectForm
          id={entry.id}
          form={entry.form}
          start={adding}
          onconnect={connected}
          oncancel={added ? () => (adding = undefined) : undefined}
        />
      {/key}
    {/if}
    {#if entry.scopes?.length}
      <Section title="Permissions" hint="What Duscode asks {entry.name} for, and why.">
        <ul class="box list">
          {#each entry.scopes as { name, reason } (name)}
            <li>
              <p class="verbatim">{name}</p>
              <p class="hint">{reason}</p>
            </li>
          {/each}
        </ul>
      </Section>
    {/if}
    {#if entry.tools?.length}<ToolSettings tools={entry.tools} {project} />{/if}
  </div>
</Modal>

<style>
  .page {
    gap: 1.25rem;
    max-width: 44rem;
    margin-inline: auto;
    padding: 1.25rem 1.75rem 1.75rem;
  }
</style>
