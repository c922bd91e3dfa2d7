package vault_test

import (
	"slices"
	"testing"

	"duscode/backend/vault"
	"duscode/backend/vault/vaulttest"
)

func TestASiteKeepsSeveralLogins(t *testing.T) {
	v := vault.New(vault.Options{Dir: t.TempDir(), Keyring: &vaulttest.Keyring{}})
	// The entry of a release that kept one login for each site.
	if err := v.Set("login/shop.example", `{"version":1,"username":"ann","password":"old"}`); err != nil {
		t.Fatal(err)
	}
	for _, login := range [][3]string{
		{"shop.example", "žofie", "one"}, {"shop.example", "šofie", "two"}, {"shop.example", "ann", "new"}, {"shop.example:8443", "ann", "other"},
	} {
		if err := v.SaveLogin(login[0], login[1], login[2]); err != nil {
			t.Fatal(err)
		}
	}
	origins, err := v.LoginOrigins()
	if want := []string{"https://shop.example", "https://shop.example:8443"}; err != nil || !slices.Equal(origins, want) {
		t.Errorf("got the origins %q and %v, want %q", origins, err, want)
	}
	logins, err := v.Logins("https://shop.example")
	want := []vault.Login{
		{Version: 1, Username: "ann", Password: "new"}, {Version: 1, Username: "žofie", Password: "one"}, {Version: 1, Username: "šofie", Password: "two"},
	}
	if err != nil || !slices.Equal(logins, want) {
		t.Errorf("got the logins %v and %v, want %v", logins, err, want)
	}
}
