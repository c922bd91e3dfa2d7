package vault

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"duscode/backend/netguard"
)

const (
	// A login's entry is named login/HOST/ACCOUNT. HOST has its port unless that is 443.
	// Entries of earlier releases have no /ACCOUNT.
	loginPrefix = "login/"
	loginFormat = 1

	maxAccountNameLength = 60
)

// Login is a user name and password, which may go to one HTTPS origin only.
type Login struct {
	Version  int    `json:"version"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// SaveLogin stores a login for a site, given as a host or as any URL on it. It replaces only
// that site's login with the same username.
func (v *Vault) SaveLogin(site, username, password string) error {
	site = strings.TrimSpace(site)
	if !strings.Contains(site, "://") {
		site = "https://" + site
	}
	parsed, err := url.Parse(site)
	var target netguard.Target
	if err == nil {
		target, err = netguard.URLTarget(parsed)
	}
	if err != nil || parsed.Scheme != "https" || net.ParseIP(target.Host).To4() == nil && strings.Contains(target.Host, ":") {
		return fmt.Errorf("%w: give the HTTPS address of the sign-in page, such as https://accounts.example.com", ErrInvalid)
	}
	if username = strings.TrimSpace(username); username == "" || password == "" {
		return fmt.Errorf("%w: a login needs a user name and a password", ErrInvalid)
	}
	value, err := json.Marshal(Login{loginFormat, username, password}) //nolint:gosec // It goes into the vault.
	if err != nil {
		return err
	}
	name, err := v.chooseLoginName(strings.TrimSuffix(target.String(), ":443"), username)
	if err != nil {
		return err
	}
	return v.Set(name, string(value))
}

// chooseLoginName returns the name of the entry that holds username on host, or else an unused name.
func (v *Vault) chooseLoginName(host, username string) (string, error) {
	names, err := v.Names()
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if parseLoginHost(name) != host {
			continue
		}
		if login, err := v.readLogin(name); err == nil && login.Username == username {
			return name, nil
		}
	}
	account := strings.Map(func(r rune) rune {
		if r == '/' || !strings.ContainsRune(nameAlphabet, r) {
			return '_'
		}
		return r
	}, username)
	base := fmt.Sprintf("%s%s/%.*s", loginPrefix, host, maxAccountNameLength, account)
	name := base
	for suffix := 2; slices.Contains(names, name); suffix++ {
		name = fmt.Sprintf("%s-%d", base, suffix)
	}
	return name, nil
}

// parseLoginHost returns "" for an entry that is not a login.
func parseLoginHost(name string) string {
	rest, isLogin := strings.CutPrefix(name, loginPrefix)
	if !isLogin {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// LoginOrigins lists the origins that have a saved login.
func (v *Vault) LoginOrigins() (origins []string, err error) {
	names, err := v.Names()
	for _, name := range names {
		if host := parseLoginHost(name); host != "" && !slices.Contains(origins, "https://"+host) {
			origins = append(origins, "https://"+host)
		}
	}
	return origins, err
}

// Logins returns the logins of an origin that LoginOrigins lists.
func (v *Vault) Logins(origin string) (logins []Login, err error) {
	names, err := v.Names()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if "https://"+parseLoginHost(name) != origin {
			continue
		}
		login, err := v.readLogin(name)
		if err != nil {
			return nil, err
		}
		logins = append(logins, login)
	}
	return logins, nil
}

func (v *Vault) readLogin(name string) (login Login, err error) {
	value, err := v.Get(name)
	if err == nil && (json.Unmarshal([]byte(value), &login) != nil || login.Version > loginFormat || login.Password == "") {
		err = fmt.Errorf("the saved login %s cannot be read. Remove it in Settings → Vault, and add it again", name)
	}
	return login, err
}
