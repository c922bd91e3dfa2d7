package vault

import (
	"crypto/rand"
	"errors"

	"filippo.io/age"
)

// ErrNoPassphrase says that there is no passphrase to change.
var ErrNoPassphrase = errors.New("the vault has no passphrase: it does not exist yet, or its key is in the system keyring")

// ChangePassphrase encrypts the vault under a new key and a new passphrase, so that the old passphrase and an old
// copy of the file open nothing that is stored later. Other processes that have the vault open find it locked.
func (v *Vault) ChangePassphrase(current, replacement string) error {
	if replacement == "" {
		return errors.New("the new passphrase is empty")
	}
	lock, err := v.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	file, err := loadFile(v.path)
	if err != nil {
		return err
	}
	if file == nil || file.Protection != ByPassphrase {
		return ErrNoPassphrase
	}
	oldKey, err := unwrapKey(file, current)
	if errors.Is(err, ErrNeedsPassphrase) {
		return lockedError{"that is not the vault's current passphrase, so nothing was changed", ErrWrongPassphrase}
	} else if err != nil {
		return err
	}
	entries, err := file.decrypt(oldKey)
	if err != nil {
		return err
	}
	newKey, err := age.GenerateHybridIdentity()
	if err != nil {
		return err
	}
	if file.WrappedKey, err = wrapKey(newKey, replacement); err != nil {
		return err
	}
	file.KeyID = "vault-" + rand.Text()

	// A reader that meets the new file waits here for its key.
	v.keys.mu.Lock()
	defer v.keys.mu.Unlock()
	if err := file.save(entries, newKey); err != nil {
		return err
	}
	v.keys.passphrase, v.keys.keyID = replacement, file.KeyID
	v.keys.key = func() (*age.HybridIdentity, error) { return newKey, nil }
	return nil
}
