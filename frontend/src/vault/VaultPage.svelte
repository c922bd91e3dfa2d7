<script lang="ts">
  import Section from '$src/settings/Section.svelte';
  import { settings } from '$src/state/settings.svelte';
  import Badge from '$src/ui/Badge.svelte';
  import LoginForm from './LoginForm.svelte';
  import PassphraseForm from './PassphraseForm.svelte';
  import Secrets from './Secrets.svelte';
  import VaultForm from './VaultForm.svelte';

  const guard = $derived(settings.vault?.protection === 'keyring' ? 'your keyring' : 'passphrase');
</script>

<Section
  title="Vault"
  hint="One encrypted file. Its values are never shown again, and are masked in all that a model sees."
>
  {#snippet control()}
    {#if settings.vaultOpen}<Badge tone="good">Protected by {guard}</Badge>{/if}
  {/snippet}
  {#if settings.vaultOpen}<Secrets />{:else}<VaultForm />{/if}
</Section>
{#if settings.vaultOpen}
  <Section
    title="Saved logins"
    hint="Duscode enters one on that HTTPS site alone, each time after you approve. Dus never sees it."
  >
    <LoginForm />
  </Section>
  {#if settings.vault?.protection === 'passphrase'}
    <Section title="Passphrase" hint="Your secrets stay. Duscode cannot recover a passphrase.">
      <PassphraseForm />
    </Section>
  {/if}
{/if}
