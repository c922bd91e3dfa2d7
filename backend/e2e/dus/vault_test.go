//go:build unix

package dus_test

import (
	"encoding/base64"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"duscode/backend/session"
)

func TestVaultValuesAreMaskedEverywhere(t *testing.T) {
	const secret = "plum-orchard-lantern-42"
	world := newWorld(t, read("notes"), shell("base64 < notes"), done)
	world.WriteFile("notes", secret)
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=open sesame")
	if result := world.Dus(secret+"\r\n", "vault", "set", "DEPLOY"); result.Code != 0 {
		t.Fatal(result)
	}
	wantText(t, world.Dus("", "vault", "list").Stdout, "DEPLOY\n")

	result := world.Run(local, "Is it "+secret+"?").Finish()

	wantOutcome(t, result, 0, 0, session.Done, session.Done)
	places := map[string]string{"the output": result.String(), "the request": string(lastRequest(world).Body)}
	err := filepath.WalkDir(world.DuscodeHome, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			places[path] = world.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for place, text := range places {
		if strings.Contains(text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
			t.Errorf("the secret is in %s", place)
		}
	}

	if result := world.Dus("", "vault", "remove", "DEPLOY"); result.Code != 0 {
		t.Fatal(result)
	}
	world.Model.Push(read("notes"), done)
	wantText(t, world.Run(local, "Again").Finish().Stdout, secret)
}

func TestVaultRefusals(t *testing.T) {
	world := newWorld(t)
	refuses := func(want, stdin string, args ...string) {
		t.Helper()
		if result := world.Dus(stdin, append([]string{"vault"}, args...)...); result.Code != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("dus vault %q should fail and mention %q: %v", args, want, result)
		}
	}
	if runtime.GOOS == "linux" { // macOS always has a keyring, and it is the real user's
		refuses("DUSCODE_VAULT_PASSPHRASE", "value\n", "set", "A")
	}

	world.Setenv("DUSCODE_VAULT_PASSPHRASE=open sesame")
	refuses("empty", "\n", "set", "A")
	refuses("limit", strings.Repeat("x", 1<<20), "set", "A")
	refuses("no spaces", "value\n", "set", "A B")
	refuses("not in the vault", "", "remove", "A")
	if result := world.Dus("value\n", "vault", "set", "A"); result.Code != 0 {
		t.Fatal(result)
	}

	world.Setenv("DUSCODE_VAULT_PASSPHRASE=wrong")
	refuses("does not open", "", "list")
}

func TestAWrongPassphraseStartsNoRun(t *testing.T) {
	world := newWorld(t, done)
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=right")
	world.Dus("sekret9876", "vault", "set", "A")
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=wrong")
	if run := world.Dus("", "run", local, "Go"); run.Code != 1 || !strings.Contains(run.Stderr, "passphrase") || len(world.Model.Requests()) > 0 {
		t.Error(run)
	}
}

func TestThePassphraseCanBeChanged(t *testing.T) {
	world := newWorld(t)
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=open sesame")
	for _, args := range [][]string{{"vault", "set", "DEPLOY"}, {"vault", "passphrase"}} {
		if result := world.Dus("new words\r\n", args...); result.Code != 0 {
			t.Fatal(result)
		}
	}
	changed := world.ReadFile(filepath.Join(world.DuscodeHome, "vault.json"))
	wantText(t, world.Dus("third\n", "vault", "passphrase").Stderr, "not the vault's current passphrase")
	wantText(t, world.ReadFile(filepath.Join(world.DuscodeHome, "vault.json")), changed)
	world.Setenv("DUSCODE_VAULT_PASSPHRASE=new words")
	wantText(t, world.Dus("", "vault", "list").Stdout, "DEPLOY\n")
}
