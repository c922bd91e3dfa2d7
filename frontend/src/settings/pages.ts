import type { LucideIcon } from '@lucide/svelte';
import Blocks from '@lucide/svelte/icons/blocks';
import ChartColumn from '@lucide/svelte/icons/chart-column';
import Cpu from '@lucide/svelte/icons/cpu';
import HardDrive from '@lucide/svelte/icons/hard-drive';
import KeyRound from '@lucide/svelte/icons/key-round';
import Shield from '@lucide/svelte/icons/shield';
import SunMoon from '@lucide/svelte/icons/sun-moon';
import type { Component } from 'svelte';
import AppsPage from '$src/apps/AppsPage.svelte';
import ModelsPage from '$src/models/ModelsPage.svelte';
import UsagePage from '$src/usage/UsagePage.svelte';
import VaultPage from '$src/vault/VaultPage.svelte';
import AppearancePage from './AppearancePage.svelte';
import PermissionsPage from './PermissionsPage.svelte';
import StoragePage from './StoragePage.svelte';

/** The pages of Settings, in order. */
export const pages: { name: string; Icon: LucideIcon; Page: Component }[] = [
  { name: 'Models', Icon: Cpu, Page: ModelsPage },
  { name: 'Apps & connectors', Icon: Blocks, Page: AppsPage },
  { name: 'Vault', Icon: KeyRound, Page: VaultPage },
  { name: 'Permissions', Icon: Shield, Page: PermissionsPage },
  { name: 'Usage', Icon: ChartColumn, Page: UsagePage },
  { name: 'Storage', Icon: HardDrive, Page: StoragePage },
  { name: 'Appearance', Icon: SunMoon, Page: AppearancePage },
];
