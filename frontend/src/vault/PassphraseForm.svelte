<!-- @component Changes the vault's passphrase. -->
<script lang="ts">
  import { ChangePassphrase } from '$wails/go/core/Vault';
  import Callout from '$src/ui/Callout.svelte';
  import Form from '$src/ui/Form.svelte';
  import TextField from '$src/ui/TextField.svelte';

  let current = $state('');
  let replacement = $state('');
  let confirmation = $state('');
  let isChanged = $state(false);

  async function changePassphrase(): Promise<void> {
    isChanged = false;
    if (replacement !== confirmation)
      throw new Error('The two new passphrases differ. Type them again.');
    await ChangePassphrase(current, replacement);
    current = replacement = confirmation = '';
    isChanged = true;
  }
</script>

<Form action="Change passphrase" submit={changePassphrase}>
  <TextField label="Current passphrase" type="password" bind:value={current} />
  <div class="row">
    <TextField label="New passphrase" type="password" bind:value={replacement} />
    <TextField label="New passphrase again" type="password" bind:value={confirmation} />
  </div>
  {#if isChanged}
    <Callout role="status" title="The passphrase is changed">
      If you set DUSCODE_VAULT_PASSPHRASE anywhere, update it too.
    </Callout>
  {/if}
</Form>
