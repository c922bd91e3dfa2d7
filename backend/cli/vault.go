package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"duscode/backend/core"
	"duscode/backend/vault"
)

type vaultCommand struct {
	Set    vaultSet    `cmd:"" help:"Store a secret. Its value is read from standard input."`
	List   vaultList   `cmd:"" help:"List the names."`
	Remove vaultRemove `cmd:"" help:"Delete a secret."`

	Passphrase vaultPassphrase `cmd:"" help:"Change the passphrase. Without a terminal, the new one is read from standard input."`
}

type vaultSet struct {
	Name string `arg:"" help:"Such as GITHUB_PAT."`
}

func (s *vaultSet) Run(c *core.Core) error {
	if err := prepareVault(c.Vault); err != nil {
		return err
	}
	value, err := readSecret(s.Name)
	if err != nil {
		return err
	}
	return c.Vault.Set(s.Name, value)
}

func readSecret(name string) (string, error) {
	if isTerminal(os.Stdin) {
		value, err := askHidden("Value of " + printable(name) + ": ")
		if len([]rune(value)) >= maxTypedCharacters {
			return "", errors.New("that value is too long to type. Pipe it in: dus vault set NAME < FILE")
		}
		return value, err
	}
	// Enough past the limit that the vault refuses a longer value instead of storing its start.
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 2*vault.MaxValueBytes))
	value, endsLine := strings.CutSuffix(withoutBOM(string(data)), "\n")
	if endsLine {
		value = strings.TrimSuffix(value, "\r")
	}
	return value, err
}

type vaultList struct{}

func (*vaultList) Run(c *core.Core) error {
	if err := unlockVault(c.Vault); err != nil {
		return err
	}
	names, err := c.Vault.Names()
	for _, name := range names {
		fmt.Println(name)
	}
	return err
}

type vaultRemove struct {
	Name string `arg:"" help:"As dus vault list prints it."`
}

func (r *vaultRemove) Run(c *core.Core) error {
	if err := unlockVault(c.Vault); err != nil {
		return err
	}
	return c.Vault.Remove(r.Name)
}

type vaultPassphrase struct{}

func (*vaultPassphrase) Run(c *core.Core) error {
	if c.Vault.Status().Protection == vault.ByKeyring {
		return vault.ErrNoPassphrase
	}
	current, replacement, err := readPassphrases()
	if err != nil {
		return err
	}
	if err := c.Vault.ChangePassphrase(current, replacement); err != nil {
		return err
	}
	fmt.Println("The passphrase is changed. If you set DUSCODE_VAULT_PASSPHRASE anywhere, update it too.")
	return nil
}

func readPassphrases() (current, replacement string, err error) {
	if current = os.Getenv("DUSCODE_VAULT_PASSPHRASE"); current == "" {
		if current, err = askHidden("Current passphrase: "); err != nil {
			return "", "", err
		}
	}
	if isTerminal(os.Stdin) {
		replacement, err = askNewPassphrase("New passphrase: ")
		return current, replacement, err
	}
	if replacement, err = readSecret(""); strings.ContainsAny(replacement, "\r\n") {
		err = errors.New("standard input has several lines. Give the new passphrase alone")
	}
	return current, replacement, err
}
