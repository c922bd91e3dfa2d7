package core

import "duscode/backend/vault"

// Vault is the service for secrets. It takes values in and never gives one out.
type Vault struct{ core *Core }

// Status says whether the vault is open, and whether it needs a passphrase.
func (v *Vault) Status() vault.Status { return v.core.vault.Status() }

// Unlock opens the vault with a passphrase, or chooses that of a new one.
func (v *Vault) Unlock(passphrase string) error { return v.changed(v.core.vault.Unlock(passphrase)) }

// ChangePassphrase replaces the passphrase, and keeps the secrets.
func (v *Vault) ChangePassphrase(current, replacement string) error {
	return v.changed(v.core.vault.ChangePassphrase(current, replacement))
}

// Names lists the entries. Those with a slash are Duscode's own.
func (v *Vault) Names() ([]string, error) {
	names, err := v.core.vault.Names()
	return append([]string{}, names...), err
}

// Set stores or replaces a secret.
func (v *Vault) Set(name, value string) error { return v.changed(v.core.vault.Set(name, value)) }

// SaveLogin stores or replaces the login of a site, which Duscode enters on that HTTPS origin only.
func (v *Vault) SaveLogin(site, username, password string) error {
	return v.changed(v.core.vault.SaveLogin(site, username, password))
}

// Remove deletes a secret.
func (v *Vault) Remove(name string) error { return v.changed(v.core.vault.Remove(name)) }

func (v *Vault) changed(err error) error {
	v.core.notices.send(Notice{Topic: SettingsChanged})
	return err
}
