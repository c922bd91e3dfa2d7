package fence_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"duscode/backend/fence"
)

const opaque = "q8Zr2LmX0vB7nK4tYw9Hs3Jd"

func TestEnvSecretsAreMasked(t *testing.T) {
	for line, want := range map[string]string{
		"DB_PASSWORD=hunter2 # staging":                "DB_PASSWORD=[secret:DB_PASSWORD] # staging",
		"export apiKey = 'two words'":                  "export apiKey = '[secret:apiKey]'",
		`JWT_SECRET="a\"b\$c#d"`:                       `JWT_SECRET="[secret:JWT_SECRET]"`,
		"PASS=$ecret9":                                 "PASS=[secret:PASS]",
		`API_KEYS=["` + opaque + `"]`:                  "API_KEYS=[secret:API_KEYS]",
		"AWS=wJa1rXU7nFEMI/K7MDeNG/bPx4fiCY9q":         "AWS=[secret:AWS]",
		"JWT_SECRET=my.super.secret.key":               "JWT_SECRET=[secret:JWT_SECRET]",
		"AWS_SECRET=/abc/dXU7nFEMI9K7MDeNG1bPx4fiCY9q": "AWS_SECRET=[secret:AWS_SECRET]",
		"2FA_SECRET=hunter":                            "2FA_SECRET=[secret:2FA_SECRET]",
		"DB_PASS1=hunter":                              "DB_PASS1=[secret:DB_PASS1]",
		"GITHUB_TOKENS=abc123def456":                   "GITHUB_TOKENS=[secret:GITHUB_TOKENS]",
		"STRIPE_KEY2=abc123def456":                     "STRIPE_KEY2=[secret:STRIPE_KEY2]",
		"# SMTP_PASS=abcd efgh ijkl mnop":              "# SMTP_PASS=[secret:SMTP_PASS]",
		"AUTH_HEADER=Basic dXNlcjpwdw==":               "AUTH_HEADER=Basic [secret:AUTH_HEADER]",
		"GIT_URL=https://abc123token@git.example/x":    "GIT_URL=https://[secret:GIT_URL]@git.example/x",
		`DB={"user":"app","password":"hunter2"}`:       `DB={"user":"app","password":"[secret:DB]"}`,
		"JWT_KEY=supersecretkey":                       "JWT_KEY=[secret:JWT_KEY]",
		"BASIC_AUTH=letmein":                           "BASIC_AUTH=[secret:BASIC_AUTH]",
		"API_TOKEN_PROD=opensesame":                    "API_TOKEN_PROD=[secret:API_TOKEN_PROD]",
		"# DB_PASSWORD: swordfish":                     "# DB_PASSWORD: [secret:DB_PASSWORD]",
		"DB=postgres://app:7/Kq9xZ2@db.example/app":    "DB=postgres://app:[secret:DB]@db.example/app",
		"DB_USER=shop\nDB_PASSWORD=shop":               "DB_USER=shop\nDB_PASSWORD=shop",
		"AZURE_PRIMARY_KEY=3f2b8c1d9e7a4b60":           "AZURE_PRIMARY_KEY=[secret:AZURE_PRIMARY_KEY]",
		"PASSWORD_DB=swordfish":                        "PASSWORD_DB=[secret:PASSWORD_DB]",
		`AWS={"secret_key":"a8Kd93LmQ2"}`:              `AWS={"secret_key":"[secret:AWS]"}`,
		"AES_KEY=qwhzkrmvtplxsd":                       "AES_KEY=[secret:AES_KEY]",
		"DB_KEY=8492017364":                            "DB_KEY=[secret:DB_KEY]",
		"WIFI_KEY=correct horse battery":               "WIFI_KEY=[secret:WIFI_KEY]",
		"DB=postgres://Xk7pQ2mZ9a:Xk7pQ2mZ9a@db/x":     "DB=postgres://[secret:DB]:[secret:DB]@db/x",
		"PIN=4821":                                      "PIN=[secret:PIN]",
		"SECRET_KEY_BASE=abcdef":                        "SECRET_KEY_BASE=[secret:SECRET_KEY_BASE]",
		"VAULT_SECRET_ID=" + opaque:                     "VAULT_SECRET_ID=[secret:VAULT_SECRET_ID]",
		"TOKEN=${TOKEN:-hunter22}":                      "TOKEN=${TOKEN:-[secret:TOKEN]}",
		"# OLD_TOKEN=abc123def":                         "# OLD_TOKEN=[secret:OLD_TOKEN]",
		"DB=postgres://app:p%40ss@w0rd@db.example/shop": "DB=postgres://app:[secret:DB]@db.example/shop",
		"DB=mongodb://app:pa,ss1@a.example,b.example/x": "DB=mongodb://app:[secret:DB]@a.example,b.example/x",
		"DB=app:hunter2@tcp(db.example:3306)/shop":      "DB=app:[secret:DB]@tcp(db.example:3306)/shop",
		"DB=Server=db;User=sa;Password=Tr0ub4dor;":      "DB=Server=db;User=sa;Password=[secret:DB];",
		"HOOK=https://chat.example/services/" + opaque:  "HOOK=https://chat.example/services/[secret:HOOK]",
		"GH=ghp_" + strings.Repeat("ab", 18):            "GH=[secret:GH]",
		"MISC=" + opaque:                                "MISC=[secret:MISC]",
		"MISC=9f86d081884c7d659a2feaa0c55ad015":         "MISC=[secret:MISC]",
		"SIGNING_KEY=\"" + pem + "\"":                   "SIGNING_KEY=\"[secret:SIGNING_KEY]\n\"",
		"SIGNING_KEY=" + pem:                            "SIGNING_KEY=[secret:SIGNING_KEY]\n",
	} {
		if got := fence.NewMasker(fence.EnvSecrets([]byte(line))).Mask(line); got != want {
			t.Errorf("%q is shown as %q", line, got)
		}
	}
}

func TestOrdinarySettingsAreNotSecrets(t *testing.T) {
	for line := range strings.Lines(`PORT=3000
NODE_ENV=development
API_KEY=your-api-key-here
API_KEY=<paste key>
API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
API_KEY= # fill in
SECRET=changeme
PASSWORD=${DB_PASSWORD}
PASSWORD=password
USE_AUTH=true
MAX_TOKENS=100000
MAX_TOKEN=4096
TOKEN_URL=https://auth.example/oauth/token
AUTH_PROVIDER=google
SSH_KEY=~/.ssh/id_ed25519
GOOGLE_APPLICATION_CREDENTIALS=service-account.json
DATABASE_URL=postgres://postgres:postgres@localhost:5432/app_development
APP_NAME=my-very-long-application-name-2024
HANDLER=OrderConfirmationEmailHandler
LLM=claude-sonnet-4-5-20250929
AUTHOR=Margaret
CONTACT=mailto:someone@shop.example
KEYBOARD=qwerty
AUTH_GUARD=session
SESSION_COOKIE=session
STORAGE_KEY=theme
PASSWORD_HASHER=argon2
FLAGS=[{"key":"checkout"}]
AUTH_PASSWORD_BROKER=users
AUTH_REDIRECT=/login
COOKIE_SAMESITE=Strict
COOKIE_MAXAGE=3600
SORT_KEY=created_at
DESIGN_TOKENS=src/tokens.css
SCHEME=Basic authentication
ORIGIN=https://user123@git.example/shop.git
ACCESS_TOKEN_EXPIRE_MINUTES=11520
PROFILE=http://localhost:3000/@me
DATABASE_URL=postgres://shop:shop@localhost/shop
# Password: string
GIT_SHA=9f86d081884c7d659a2feaa0c55ad015a3bf4f1b
# Token: ask the team for one
`) {
		if got := fence.EnvSecrets([]byte(line)); len(got) > 0 {
			t.Errorf("%q gave %v", line, got)
		}
	}
}

func TestWhichFilesAreEnvFiles(t *testing.T) {
	for names, want := range map[string]bool{
		".env .env.local .env-production .env_prod .env~ .envrc prod.env sample-app.env": true,
		".env.example sample.env .environment env.go":                                    false,
	} {
		for name := range strings.FieldsSeq(names) {
			if fence.IsEnvFile(name) != want {
				t.Errorf("%s: %v", name, !want)
			}
		}
	}
}

func TestEnvSecretsReadsUTF16(t *testing.T) {
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("TOKEN=hunter2\r\n"))
	if got := fence.EnvSecrets(saved); !slices.Equal(got, []fence.Secret{{Name: "TOKEN", Value: "hunter2"}}) {
		t.Errorf("got %v", got)
	}
}

func TestNoWayOfSavingLosesASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
		value, quote := rapid.StringMatching(`Z[a-z0-9!#$=]{8,20}`).Draw(t, "value"), pick("quote", "", `"`, "'")
		junk := func() string {
			return pick("junk", "", `BROKEN="never closed`, "B='", "no equals sign", "=", "\xe9\x00", `C="x"`) + pick("break", "\n", "\r\n")
		}
		file := pick("bom", "", "\uFEFF") + pick("first", "", junk()) + pick("export", "", "  ", "export ") + "API_TOKEN" + pick("equals", "=", " = ") +
			quote + value + quote + pick("end", "", "  ", " # note") + pick("break", "\n", "\r\n") + junk()
		if got := fence.EnvSecrets([]byte(file)); !slices.Contains(got, fence.Secret{Name: "API_TOKEN", Value: value}) {
			t.Fatalf("%q gave %v", file, got)
		}
	})
}
