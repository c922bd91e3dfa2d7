package vault_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"duscode/backend/fence"
	"duscode/backend/vault"
	"duscode/backend/vault/vaulttest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("err = %v, want %v", err, want)
	}
}

func wantValue(t *testing.T, v *vault.Vault, name, want string) {
	t.Helper()
	if got, err := v.Get(name); got != want || err != nil {
		t.Fatalf("%s = %q, %v; want %q", name, got, err, want)
	}
}

func wantStatus(t *testing.T, v *vault.Vault, state vault.State, protection vault.Protection, needsPassphrase bool) {
	t.Helper()
	if got := v.Status(); got.State != state || got.Protection != protection || got.NeedsPassphrase != needsPassphrase {
		t.Fatalf("status = %+v", got)
	}
}

func stored(t *testing.T, options vault.Options) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(options.Dir, vault.FileName))
	must(t, err)
	return data
}

// filled gives the options of a vault that holds TOKEN=first-value.
func filled(t *testing.T) vault.Options {
	t.Helper()
	options := vault.Options{Dir: filepath.Join(t.TempDir(), "home"), Keyring: &vaulttest.Keyring{}}
	must(t, vault.New(options).Set("TOKEN", "first-value"))
	return options
}

func TestSecretsSurviveARestartExactly(t *testing.T) {
	options, odd := filled(t), " é\xe9\x00\r\n"
	must(t, vault.New(options).Set("app/imap/ann@work.example", odd))
	v := vault.New(options)
	wantValue(t, v, "app/imap/ann@work.example", odd)
	wantStatus(t, v, vault.Unlocked, vault.ByKeyring, false)
	must(t, v.Remove("TOKEN"))
	wantErr(t, v.Remove("TOKEN"), vault.ErrNotFound)
	if names, _ := v.Names(); !slices.Equal(names, []string{"app/imap/ann@work.example"}) {
		t.Errorf("names = %q", names)
	}
}

func TestTheFileIsPrivateAndShowsNothing(t *testing.T) {
	options := filled(t)
	data := string(stored(t, options))
	if fence.NewMasker([]fence.Secret{{Value: "first-value"}, {Value: "AGE-SECRET-KEY"}}).MaskKnown(data) != data || strings.Contains(data, "TOKEN") {
		t.Errorf("the file holds a value, name or key: %s", data)
	}
	info, err := os.Stat(filepath.Join(options.Dir, vault.FileName))
	must(t, err)
	if files, _ := os.ReadDir(options.Dir); len(files) != 2 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v, files %v", info.Mode(), files)
	}
}

func TestTokensInsideASignInAreMaskedAlone(t *testing.T) {
	v := vaulttest.New(t)
	must(t, v.Set("app/mail", `{"user":"ann@work","oauth":{"access_token":"ya29.abcd","token_type":"Bearer"}}`))
	secrets, err := v.Secrets()
	must(t, err)
	if got := fence.NewMasker(secrets).Mask("ann@work Bearer ya29.abcd"); got != "ann@work Bearer [secret:app/mail]" {
		t.Errorf("got %q", got)
	}
}

func TestBadInputChangesNothing(t *testing.T) {
	options := filled(t)
	v, before := vault.New(options), stored(t, options)
	for _, name := range []string{"", "MY KEY", "a]b", "a\nb", strings.Repeat("a", 201)} {
		wantErr(t, v.Set(name, "value"), vault.ErrInvalid)
	}
	for _, value := range []string{"", "\n", strings.Repeat("a", vault.MaxValueBytes+1)} {
		wantErr(t, v.Set("TOKEN", value), vault.ErrInvalid)
	}
	refused := errors.New("the refresh failed")
	wantErr(t, v.Update("TOKEN", func(string) (string, error) { return "other", refused }), refused)
	if !bytes.Equal(stored(t, options), before) {
		t.Error("the file changed")
	}
}

func TestAFileThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	options := filled(t)
	good := string(stored(t, options))
	for content, want := range map[string]error{
		"":                 vault.ErrDamaged,
		"{}":               vault.ErrDamaged,
		good[:len(good)/2]: vault.ErrDamaged,
		good + good:        vault.ErrDamaged,
		strings.Replace(good, `"secrets"`, `"secrfts"`, 1):                 vault.ErrDamaged,
		good[:len(good)-20] + "AAAAAAAA" + good[len(good)-12:]:             vault.ErrDamaged,
		strings.Replace(good, `"version": 1`, `"new": 1, "version": 2`, 1): vault.ErrNewerVersion,
	} {
		must(t, os.WriteFile(filepath.Join(options.Dir, vault.FileName), []byte(content), 0o600))
		v := vault.New(options)
		wantErr(t, v.Set("OTHER", "value"), want)
		if status := v.Status(); status.State != vault.Unreadable || !strings.Contains(status.Reason, options.Dir) || string(stored(t, options)) != content {
			t.Errorf("%q: status %+v", content, status)
		}
	}
}

func TestAFileSavedByAnEditorStillOpens(t *testing.T) {
	options := filled(t)
	resaved := "\uFEFF" + strings.ReplaceAll(string(stored(t, options)), "\n", "\r\n")
	must(t, os.WriteFile(filepath.Join(options.Dir, vault.FileName), []byte(resaved), 0o600))
	wantValue(t, vault.New(options), "TOKEN", "first-value")
}

func TestRevisionChangesWithEachWriteAndOnlyThen(t *testing.T) {
	options := filled(t)
	reader, writer := vault.New(options), vault.New(options)
	for _, value := range []string{"aaaa", "bbbb", "aaaa"} {
		before := reader.Revision()
		_, err := reader.Secrets()
		must(t, err)
		if reader.Revision() != before {
			t.Fatal("a read changed the revision")
		}
		must(t, writer.Set("TOKEN", value))
		if reader.Revision() == before {
			t.Fatal("a write left the revision as it was")
		}
		wantValue(t, reader, "TOKEN", value)
	}
}
