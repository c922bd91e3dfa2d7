<!-- @component One choice out of a few, all in view. -->
<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string;
    options: readonly { value: Value; label: string }[];
    value: Value;
  }

  let { label, options, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div class="segmented" role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label class={{ chosen: option.value === value }}>
      <input
        type="radio"
        {name}
        checked={option.value === value}
        onclick={() => (value = option.value)}
      />
      {option.label}
    </label>
  {/each}
</div>

<style>
  .segmented {
    display: flex;
    padding: 2px;
    border-radius: calc(var(--radius) + 2px);
    background: var(--selected);
  }
  label {
    position: relative;
    flex: 1;
    padding: 0.25rem var(--segment-padding, 0.875rem);
    border-radius: var(--radius);
    color: var(--text-soft);
    font-weight: 500;
    text-align: center;
    white-space: nowrap;
  }
  .chosen {
    background: var(--chosen);
    box-shadow: var(--shadow);
    color: var(--text);
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: inherit;
    appearance: none;
  }
</style>
