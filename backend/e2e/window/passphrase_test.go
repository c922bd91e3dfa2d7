//go:build linux

package window_test

import (
	"strings"
	"testing"

	"duscode/backend/e2e/e2etest"
)

func TestChangingThePassphrase(t *testing.T) {
	world := e2etest.New(t)
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=" + passphrase)
	world.Dus("value\n", "vault", "set", "DEPLOY")
	u := world.Launch(world.Project)
	u.Click("button", "Settings")
	u.Click("tab", "Vault")
	u.Fill("Current passphrase", "a guess")
	u.Fill("New passphrase", "staple")
	u.Fill("New passphrase again", "staple")
	u.Click("button", "Change passphrase")
	u.Sees(u.All(), "not the vault's current passphrase")

	u.Fill("Current passphrase", passphrase)
	u.Click("button", "Change passphrase")

	u.Sees(u.All(), "The passphrase is changed", "DEPLOY")
	u.Must(u.GetByText("The passphrase is changed").ScrollIntoViewIfNeeded())
	u.Inspect("vault-passphrase")
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=staple")
	if result := world.Dus("", "vault", "list"); !strings.Contains(result.Stdout, "DEPLOY") {
		t.Error(result)
	}
}
