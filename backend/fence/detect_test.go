package fence_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	cryptorand "crypto/rand"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	pemcodec "encoding/pem"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/fence"
)

const (
	hexAlphabet    = "0123456789abcdef"
	base36Alphabet = hexAlphabet + "ghijklmnopqrstuvwxyz"
	base62Alphabet = base36Alphabet + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func generate(random *rand.Rand, alphabet string, length int) string {
	value := make([]byte, length)
	for i := range value {
		value[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(value)
}

func generateTokens(random *rand.Rand) []string {
	base62 := func(length int) string { return generate(random, base62Alphabet, length) }
	urlSafe := func(length int) string { return generate(random, base62Alphabet+"-_", length) }
	return []string{
		"ghp_" + base62(36), "github_pat_" + base62(22) + "_" + base62(59), "glpat-" + urlSafe(20), "npm_" + base62(36), "sk-ant-api03-" + urlSafe(95),
		"sk-proj-" + urlSafe(120), "sk-" + base62(48), "sk_live_" + base62(24), "AKIA" + generate(random, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16),
		"AIza" + urlSafe(35), "xoxb-" + generate(random, hexAlphabet[:10], 12) + "-" + base62(24), "hf_" + generate(random, base62Alphabet[10:], 34),
		generate(random, hexAlphabet[:10], 10) + ":AA" + urlSafe(33), "4" + base62(13) + ".atlasv1." + base62(67), "4" + base62(2) + "8Q~" + urlSafe(34),
		"SG." + urlSafe(22) + "." + urlSafe(43), "eyJ" + urlSafe(33) + ".eyJ" + urlSafe(60) + "." + urlSafe(43), "dop_v1_" + generate(random, hexAlphabet, 64),
	}
}

func generateValues(random *rand.Rand) []string {
	hexDigits := func(length int) string { return generate(random, hexAlphabet, length) }
	return []string{
		hexDigits(32), hexDigits(40), generate(random, base36Alphabet, 24), generate(random, base62Alphabet, 20), generate(random, base62Alphabet, 40),
		generate(random, base62Alphabet+"-_", 43), hexDigits(8) + "-" + hexDigits(4) + "-" + hexDigits(4) + "-" + hexDigits(4) + "-" + hexDigits(12),
	}
}

// secretContexts are the texts around a value that has no format of its own.
var secretContexts = []string{
	"origin\thttps://ann:%s@git.example/shop.git (fetch)", "url = https://%s@git.example/shop.git", "redis://:%s@cache:6379/0", "app:%s@tcp(db:3306)/shop",
	"//registry.example/:_authToken=%s", `{"env": {"SERVICE_API_KEY": "%s"}}`, `"Authorization": "Bearer %s"`, `"args": ["--api-key", "%s"]`,
	`db_password = "%s"`, "export DEPLOY_TOKEN=%s", "export STRIPE_KEY='%s'", "# old token: %s", "// the staging password is %s", "<!-- API key %s -->",
	"client_secret: %s", "password:\n  %s", "- name: DB_PASSWORD\n  value: %s", "variable \"api_token\" {\n  default = \"%s\"\n}",
	`const apiKey: string = '%s';`, `define('AUTH_KEY', '%s');`, `'secret' => '%s',`, `os.environ.get("SECRET_KEY", "%s")`, `process.env.API_TOKEN || "%s"`,
	"requirepass %s", "dbpwd=%s",
	"<password>%s</password>", `<add key="ClearTextPassword" value="%s" />`, "machine git.example login ann password %s", "curl -u ann:%s https://api.example",
	"curl -H 'X-Api-Key: %s'", "deploy --token %s --force", "ENV API_KEY %s", "https://api.example/v1?api_key=%s&q=1",
	"Server=db;Password=%s;", "TOKEN=${TOKEN:-%s}",
	`{\"accessToken\":\"%s\"}`, "12:+  SECRET_KEY_BASE=%s", "| API key | `%s` |", "**Token:** %s", "密码：%s", "Passwort: %s", `client.setPassword("%s")`,
	"Your new token has been generated. Copy it now as it will not be shown again.\n%s\nManage", `[4] textbox "API key" value="%s"`, "Client secret\n%s\nDone",
}

func TestTokensAndAssignedValuesAreMasked(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), fence.NewMasker(nil)
	missedByContext, missedCount, total := map[string]string{}, 0, 0
	check := func(context, value string) {
		total++
		if masked := m.Mask(fmt.Sprintf(context, value)); strings.Contains(masked, value[:12]) || strings.Contains(masked, value[len(value)-8:]) {
			missedByContext[context] = masked
			missedCount++
		}
	}
	for range 50 {
		for _, context := range []string{"%s", "It is %s.", `"a\n%s"`, "x%%3D%s"} {
			for _, value := range generateTokens(random) {
				check(context, value)
			}
		}
		for _, context := range secretContexts {
			for _, value := range generateValues(random) {
				check(context, value)
			}
		}
	}
	t.Logf("%d of %d values were missed", missedCount, total)
	// A short random value sometimes reads as words.
	if missedCount*300 > total {
		t.Errorf("too many were missed: %q", missedByContext)
	}
	for _, context := range secretContexts {
		if text := fmt.Sprintf(context, opaque); strings.Contains(m.Mask(text), opaque) {
			t.Errorf("%q is not masked", text)
		}
	}
}

func TestChosenPasswordsAreMasked(t *testing.T) {
	for _, text := range []string{
		`password = "Tr0ub4dor&3"`, "export PGPASSWORD=hunter22", "password: Winter2031!", "postgres://app:swordfish@db.shop.test/app",
		"mysql://app:p%40ss9Xq@db/app",
	} {
		if masked := fence.NewMasker(nil).Mask(text); !strings.Contains(masked, "[secret:value]") {
			t.Errorf("%q is shown as %q", text, masked)
		}
	}
}

func TestSourceCodeIsNotMasked(t *testing.T) {
	hash := generate(rand.New(rand.NewPCG(3, 4)), hexAlphabet, 40)
	for line := range strings.Lines(strings.NewReplacer("HASH", hash, "RANDOM", opaque).Replace(`token = lexer.nextToken()
password = request.form["password"]
const secretKey = process.env.SECRET_KEY_V2
password: z.string().min(8),
user = User(password="password123")
token: Base64UrlEncodedOAuth2Token,
TOKEN_URL = "https://auth.example/oauth2/v1/token"
password_hash = "HASH"
password = "$2b$12$RANDOM"
"nextPageToken": "RANDOM"
<input name="csrfmiddlewaretoken" value="RANDOM">
publicKey: "RANDOM"
cache_key = "HASH"
key: "HASH"
uses: actions/create-app-token@HASH
Fix the token refresh in commit HASH
"integrity": "sha512-RANDOM"
export API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
API_KEY=your_api_key_123456
postgres://postgres:postgres@localhost:5432/shop
https://user:password@example.com/ https://${USER}:${TOKEN}@git.example/ http://localhost:3000/@me
http://localhost:8888/lab?token=HASH
<div class="sk-fading-circle-container-large"> npm_package_config_commitizen_path_override
docker run -u 1000:1000 shop
newSecretKey("Aes256GcmWithX25519Sender")
encoder.matches("password", "HASH")
password="{SHA}RANDOM"
Authorization: Basic ` + base64Of("user:password") + `
password=password&_csrf=HASH
OPTS=-Dhttp.proxyPassword=RANDOM HTTP_PROXY=http://dus:RANDOM@127.0.0.1:4000
sum(wsKey + "HASH")
Keep credentials from origins (RANDOM)
Fix the bypass in RANDOM, and the password reset [RANDOM](notes.md)
--pinnedpubkey sha256//RANDOM did:key:RANDOM
[Credential Manager]: https://support.example/credential-manager-HASH
if line == "-----BEGIN RSA PRIVATE KEY-----" { return parseTraditionalEncodedPrivateKey(line) }
`)) {
		if masked := fence.NewMasker(nil).Mask(line); masked != line {
			t.Errorf("%q is shown as %q", line, masked)
		}
	}
}

func TestAnOrdinaryWordIsMaskedOnlyWhereItIsAssigned(t *testing.T) {
	m := fence.NewMasker(fence.EnvSecrets([]byte("DB_PASSWORD=shop\nOPENAI_API_KEY=ollama\nOUTPUT_TOKENS=1000\nPIN=4821\n")))
	for text, want := range map[string]string{
		"DB_PASSWORD=shop\nOUTPUT_TOKENS=1000":                "DB_PASSWORD=[secret:DB_PASSWORD]\nOUTPUT_TOKENS=1000",
		`{"OPENAI_API_KEY": "ollama", "provider": "ollama"}`:  `{"OPENAI_API_KEY": "[secret:OPENAI_API_KEY]", "provider": "ollama"}`,
		"POSTGRES_PASSWORD: shop\nPOSTGRES_DB: shop":          "POSTGRES_PASSWORD: [secret:DB_PASSWORD]\nPOSTGRES_DB: shop",
		"postgres://shop:shop@db/shop":                        "postgres://shop:[secret:DB_PASSWORD]@db/shop",
		"import shop, ollama # shop/cart.py:4821 workshop":    "",
		"password = shop.password\nlogin(password=shop, n=1)": "",
	} {
		if want == "" {
			want = text
		}
		if got := m.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func generatePrivateKeys(t *testing.T) (keys []string) {
	t.Helper()
	ecdsaKey, ecdsaErr := ecdsa.GenerateKey(elliptic.P521(), cryptorand.Reader)
	_, edKey, edErr := ed25519.GenerateKey(nil)
	if err := errors.Join(ecdsaErr, edErr); err != nil {
		t.Fatal(err)
	}
	for _, key := range []any{ecdsaKey, edKey} {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, string(pemcodec.EncodeToMemory(&pemcodec.Block{Type: "PRIVATE KEY", Bytes: der})))
	}
	return keys
}

func TestAPrivateKeyIsMaskedInEveryLayout(t *testing.T) {
	m := fence.NewMasker(nil)
	for _, key := range generatePrivateKeys(t) {
		lines := strings.Split(strings.TrimSpace(key), "\n")
		body := lines[1 : len(lines)-1]
		prefixLines := func(prefix string) string { return prefix + strings.Join(lines, "\n"+prefix) }
		for layout, text := range map[string]string{
			"file": key, "CRLF": strings.ReplaceAll(key, "\n", "\r\n"), "JSON": jsonEscaped(key), "PHP JSON": strings.ReplaceAll(jsonEscaped(key), "/", `\/`),
			"diff": prefixLines("+"), "YAML": prefixLines("    "), "grep": prefixLines("deploy/keys/signing.pem:12:"), "one line": strings.Join(lines, " "),
			"source": `"` + strings.Join(lines, "\\n\" +\n\t\"") + `"`, "head": strings.Join(lines[:2], "\n"), "tail": strings.Join(lines[2:], "\n"),
			"no markers": strings.Join(body, ""), "base64": wrapped(base64Of(key), 76, "\n"),
		} {
			masked := m.Mask(text)
			for _, line := range body {
				if strings.Contains(masked, line[:min(len(line), 12)]) || layout == "base64" && len(masked) > 40 {
					t.Errorf("%s: %q", layout, masked)
					break
				}
			}
			if restored, err := m.Restore(masked, text); restored != text {
				t.Errorf("%s: restored as %q, %v", layout, restored, err)
			}
			if streamed := maskInChunks(m, text, 7); streamed != masked && layout != "base64" && layout != "no markers" {
				t.Errorf("%s: streamed %q, whole %q", layout, streamed, masked)
			}
		}
	}
}

func TestAnUnknownSecretIsMaskedWhenEncoded(t *testing.T) {
	token := generateTokens(rand.New(rand.NewPCG(5, 6)))[0]
	for _, text := range []string{token, "https://ann:" + opaque + "@git.example/", strings.Repeat("# A comment.\n", 9) + "api_key=" + opaque} {
		for i, encoded := range []string{base64Of(text), wrapped(base64Of(text), 76, "\n"), hex.EncodeToString([]byte(text)), url.QueryEscape(text)} {
			masked := fence.NewMasker(nil).Mask("data: " + encoded + "\n")
			if !strings.Contains(masked, "[secret:") || strings.Contains(masked, opaque) || i < 3 && len(masked) > 40 {
				t.Errorf("%q is shown as %q", encoded, masked)
			}
		}
	}
}

func maskInChunks(m *fence.Masker, text string, size int) string {
	stream, output := m.Stream(), strings.Builder{}
	for ; len(text) > size; text = text[size:] {
		output.WriteString(stream.Write(text[:size]))
	}
	return output.String() + stream.Write(text) + stream.Flush()
}

// drawLines returns lines that hold tokens, assigned values, known values and ordinary text.
func drawLines(t *rapid.T) (*fence.Masker, []string) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	known := generate(random, base62Alphabet, 20)
	var lines []string
	for range rapid.IntRange(1, 8).Draw(t, "lines") {
		value := rapid.SampledFrom(append(append(generateTokens(random), generateValues(random)...), known, "shop", "plain")).Draw(t, "value")
		lines = append(lines, fmt.Sprintf(rapid.SampledFrom(append([]string{"%s", "DB_PASSWORD=%s"}, secretContexts...)).Draw(t, "context"), value))
	}
	return masker("KNOWN", known, "DB_PASSWORD", "shop"), lines
}

func TestDetectedSecretsAreStreamedRestoredAndMaskedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, lines := drawLines(t)
		text := strings.Join(lines, "\n")
		masked := m.Mask(text)
		if streamed := maskInChunks(m, text, rapid.IntRange(1, 40).Draw(t, "size")); streamed != masked {
			t.Fatalf("streamed %q, whole %q", streamed, masked)
		}
		if restored, err := m.Restore("top\n"+masked, text); restored != "top\n"+text {
			t.Fatalf("%q came back as %q, %v", text, restored, err)
		}
		if twice := m.Mask(masked); twice != masked {
			t.Fatalf("%q, then %q", masked, twice)
		}
	})
}

func TestAStreamMasksTheRestOfASecretThatStartedLikeAWord(t *testing.T) {
	streamed := maskInChunks(fence.NewMasker(nil), "See qlmn"+opaque+".atlasv1."+opaque+opaque+" now", 1)
	if strings.Count(streamed, "[secret:") != 1 || strings.Contains(streamed, opaque[4:12]) || !strings.HasSuffix(streamed, "] now") {
		t.Errorf("streamed %q", streamed)
	}
}

func TestReorderedSecretsKeepTheirValues(t *testing.T) {
	random, m := rand.New(rand.NewPCG(7, 8)), fence.NewMasker(nil)
	first, second := generateTokens(random)[0], generateTokens(random)[0]
	original := first + "\n" + second
	masks := strings.Split(m.Mask(original), "\n")
	// Another Masker stands for a resumed session.
	if got, err := fence.NewMasker(nil).Restore(masks[1]+"\n"+masks[0], original); got != second+"\n"+first {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := m.Restore(masks[0], ""); !errors.Is(err, fence.ErrForeignMask) {
		t.Errorf("writing a mask into a new file gave %v", err)
	}
}

func TestAJSONMemberIsMaskedByItsName(t *testing.T) {
	masked := fence.NewMasker(nil).MaskJSON(`{"id": "` + opaque + `x", "list": [1, {"password" : "` + opaque + `"}]}`)
	if !json.Valid([]byte(masked)) || strings.Count(masked, opaque) != 1 {
		t.Errorf("got %s", masked)
	}
}
