package vault_test

import (
	"errors"
	"testing"

	"duscode/backend/vault"
)

func TestChangingThePassphraseLocksOtherHandles(t *testing.T) {
	options := vault.Options{Dir: t.TempDir(), Passphrase: "first"}
	changing, other := vault.New(options), vault.New(options)
	if err := changing.ChangePassphrase("first", "second"); !errors.Is(err, vault.ErrNoPassphrase) {
		t.Fatalf("with no vault: %v", err)
	}
	if err := other.Set("NAME", "value"); err != nil {
		t.Fatal(err)
	}
	if err := changing.ChangePassphrase("first", "second"); err != nil {
		t.Fatal(err)
	}
	if value, err := changing.Get("NAME"); value != "value" {
		t.Errorf("got %q, %v", value, err)
	}
	if err := other.Set("NAME", "overwritten"); !errors.Is(err, vault.ErrLocked) {
		t.Errorf("the old passphrase gave %v", err)
	}
}
