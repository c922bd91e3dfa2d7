package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"duscode/backend/core"
	"duscode/backend/vault"
)

const (
	passphraseTries = 3
	// term.Terminal drops what is typed past this.
	maxTypedCharacters = 4096
)

// unlockVault asks at a terminal for the passphrase of a vault that holds something.
// Elsewhere the vault stays locked, and whatever needs it says so. A wrong
// passphrase is an error, since the vault's values would go unmasked.
func unlockVault(v *core.Vault) error {
	if !isTerminal(os.Stderr) && os.Getenv("DUSCODE_VAULT_PASSPHRASE") == "" {
		return nil
	}
	switch _, err := v.Names(); {
	case errors.Is(err, vault.ErrWrongPassphrase):
		return err
	case errors.Is(err, vault.ErrNeedsPassphrase) && isTerminal(os.Stderr):
		return enterPassphrase(v)
	}
	return nil
}

// prepareVault is unlockVault before a write, which may have to choose a new vault's passphrase.
func prepareVault(v *core.Vault) error {
	status := v.Status()
	switch {
	case !status.NeedsPassphrase || !isTerminal(os.Stderr):
		return nil
	case status.State != vault.Empty:
		return enterPassphrase(v)
	}
	fmt.Fprintln(os.Stderr, "The vault is protected by a passphrase. Without it, its secrets cannot be recovered.")
	passphrase, err := askNewPassphrase("Passphrase: ")
	if err != nil {
		return err
	}
	return v.Unlock(passphrase)
}

func askNewPassphrase(prompt string) (string, error) {
	passphrase, err := askHidden(prompt)
	if err != nil {
		return "", err
	}
	again, err := askHidden("Once more: ")
	if err != nil {
		return "", err
	}
	if passphrase == "" || passphrase != again {
		return "", errors.New("type the same passphrase twice. Nothing was stored")
	}
	return passphrase, nil
}

func enterPassphrase(v *core.Vault) error {
	for try := 1; ; try++ {
		passphrase, err := askHidden("Vault passphrase (Enter leaves it locked): ")
		if err != nil || passphrase == "" {
			return err
		}
		if err := v.Unlock(passphrase); !errors.Is(err, vault.ErrWrongPassphrase) || try == passphraseTries {
			return err
		}
		fmt.Fprintln(os.Stderr, "That is not the passphrase.")
	}
}

// askHidden reads a line from the terminal itself, without echo, since standard input may be a pipe.
func askHidden(prompt string) (string, error) {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	keyboard, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return "", fmt.Errorf("the terminal cannot be read (%w). Set DUSCODE_VAULT_PASSPHRASE, and pipe any value in", err)
	}
	defer keyboard.Close()
	// In raw mode Ctrl-C is a key, so the terminal's echo is always put back.
	before, err := term.MakeRaw(int(keyboard.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(keyboard.Fd()), before) //nolint:errcheck // nothing more could be done

	line, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyboard, os.Stderr}, "").ReadPassword(prompt)
	if errors.Is(err, io.EOF) {
		fmt.Fprint(os.Stderr, "\r\n")
		return "", errors.New("cancelled")
	}
	return line, err
}
