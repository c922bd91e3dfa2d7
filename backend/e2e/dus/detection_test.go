//go:build unix

package dus_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/model/modeltest"
	"duscode/backend/netguard/netguardtest"
	"duscode/backend/session"
)

// generateValue returns 36 letters and digits that depend on seed alone.
func generateValue(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return strings.NewReplacer("+", "p", "/", "7").Replace(base64.StdEncoding.EncodeToString(sum[:]))[:36]
}

func generateKeyLines(t *testing.T) []string {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P521(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	return strings.SplitAfter(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), "\n")
}

func TestSecretsAreMaskedWhereverTheyTurnUp(t *testing.T) {
	world := newWorld(t)
	var secrets []string
	for name, format := range map[string]string{
		".npmrc": "//registry.example/:_authToken=%s\n", ".dev.vars": "SESSION_SECRET=%s\n", "infra/terraform.tfvars": "db_password = \"%s\"\n",
		".mcp.json": `{"mcpServers": {"x": {"command": "x", "env": {"SERVICE_API_KEY": "%s"}}}}`, "main.go": "// The old token was %s\n",
		"notes.md": "ghp_%s\n", "../.bashrc": "export DEPLOY_TOKEN=%s\n", "../sibling/.env": "SIGNER=%s\n",
	} {
		secrets = append(secrets, generateValue(name))
		world.WriteFile(name, fmt.Sprintf(format, generateValue(name)))
	}
	keyLines := generateKeyLines(t)
	world.WriteFile("deploy/signing.pem", strings.Join(keyLines, ""))
	connectorstest.Git(t, world.Project, "init", "-q")
	connectorstest.Git(t, world.Project, "remote", "add", "origin", "https://ann:"+generateValue("remote")+"@git.example/shop.git")
	internet := netguardtest.New(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<p>Your new token has been generated. Copy it now.</p><p><code>"+generateValue("page")+"</code></p>")
	}))
	world.Setenv("HTTP_PROXY=" + internet.URL)
	secrets = append(secrets, generateValue("remote"), generateValue("page"), keyLines[2][:30], keyLines[3][:30])
	world.WriteFile("build.txt", "Build "+generateValue("build")+"\n")
	world.Model.Push(
		modeltest.Call("search", map[string]any{"pattern": regexp.QuoteMeta(keyLines[2][:8]), "path": "deploy"}),
		modeltest.Call("read_file", map[string]any{"path": "deploy/signing.pem", "offset": 4, "limit": 1}),
		shell("git remote -v; cat .npmrc .dev.vars .mcp.json infra/* *.go *.md build.txt"), shell("cut -d= -f2 ~/.bashrc; cat ../sibling/.env"),
		modeltest.Call("web_fetch", map[string]any{"url": "http://shop.example/"}), done)

	result := world.Run(local, "Look at http://shop.example/").Finish()

	wantOutcome(t, result, 0, 0, session.Done, session.Done, session.Done, session.Done, session.Done)
	sent := string(lastRequest(world).Body)
	for _, secret := range secrets {
		if strings.Contains(sent+result.Stdout, secret) {
			t.Errorf("%s is not masked: %v", secret, result)
		}
	}
	wantText(t, sent, generateValue("build"), "@git.example/shop.git", "_authToken=[secret:", "SIGNER=[secret:SIGNER]")
}

func TestTheEnvFileOfTheSurroundingRepositoryIsKnown(t *testing.T) {
	world := newWorld(t, read("notes"), done)
	world.WriteFile(".env", "SIGNER="+generateValue("root")+"\n")
	world.WriteFile("apps/web/notes", generateValue("root"))
	connectorstest.Git(t, world.Project, "init", "-q")
	wantText(t, world.Run(local, "--project=apps/web", "Go").Finish().Of(session.Result)[0].Text, "[secret:SIGNER]")
}

func TestOrdinaryWordsInAnEnvFileLeaveOtherTextAlone(t *testing.T) {
	const source = "import shop.cart, ollama, my_online_store\nlimit = 1000 or none\n"
	world := newWorld(t, read("shop/cart.py"), write("shop/new.py", source), read(".env"), done)
	world.Setenv("ANTHROPIC_API_KEY=none")
	world.WriteFile(".env", "DB_PASSWORD=shop\nOPENAI_API_KEY=ollama\nOUTPUT_TOKENS=1000\nCACHE_PASSWORD=my_online_store\n")
	world.WriteFile("shop/cart.py", source)
	world.WriteFile("my_online_store/__init__.py", "")

	result := world.Run(local, "Fix shop/cart.py, or none of it").Finish()

	wantOutcome(t, result, 0, 0, session.Done, session.Done, session.Done)
	wantText(t, result.Of(session.User)[0].Text, "Fix shop/cart.py, or none of it")
	wantText(t, result.Of(session.Result)[0].Text, source)
	wantText(t, result.Of(session.Result)[2].Text, "DB_PASSWORD=[secret:DB_PASSWORD]", "OUTPUT_TOKENS=1000")
	wantText(t, world.ReadFile("shop/new.py"), source)
}

func TestMaskedFilesCanBeEditedAfterAResume(t *testing.T) {
	source := fmt.Sprintf("first = \"ghp_%s\"\r\napi_key = \"%s\"\r\nurl = \"postgres://app:Winter2031@db/x\"\r\nport = 1\r\n",
		generateValue("a"), generateValue("b"))
	key := strings.Join(generateKeyLines(t), "")
	world := newWorld(t, read("config.py"), read("key.pem"), done)
	world.WriteFile("config.py", source)
	world.WriteFile("key.pem", key)
	first := world.Run(local, "Go").Finish()
	shownSource, shownKey := first.Of(session.Result)[0].Text, first.Of(session.Result)[1].Text
	if count := strings.Count(shownSource, "[secret:"); count != 3 {
		t.Fatalf("%d masks in %q", count, shownSource)
	}
	lines := strings.SplitAfter(shownSource, "\n")
	world.Model.Push(
		modeltest.Call("edit_file", map[string]any{"path": "config.py", "old": lines[0] + lines[1], "new": lines[1] + lines[0]}),
		write("config.py", strings.Replace(shownSource, "port = 1", "port = 2", 1)),
		write("key.pem", "# signing\n"+shownKey), write("copy.py", shownSource), done)

	second := world.Run("--resume", first.Events[0].Session, "Edit them").Finish()

	wantOutcome(t, second, 0, 0, session.Done, session.Done, session.Done, session.Failed)
	got, want := world.ReadFile("config.py"), strings.Replace(source, "port = 1", "port = 2", 1)
	if got != want || world.ReadFile("key.pem") != "# signing\n"+key {
		t.Errorf("got %q and %q", got, world.ReadFile("key.pem"))
	}
}

func TestAMaskNeverBecomesAFileName(t *testing.T) {
	world := newWorld(t, write("[secret:DB_PASSWORD]/a.py", "a"), write("[secret:GONE].py", "a"), shell("mkdir '[secret:value.1a2b]'"),
		modeltest.Call("call_tool", map[string]any{"name": "service_start", "arguments": map[string]any{"name": "a", "command": "mkdir [secret:DB_PASSWORD]"}}),
		write("[id]/a.py", "a"), done)
	world.WriteFile(".env", "DB_PASSWORD=shop\n")
	wantOutcome(t, world.Run(local, "Go").Finish(), 0, 0, session.Refused, session.Refused, session.Failed, session.Refused, session.Done)
	if entries, _ := os.ReadDir(world.Project); len(entries) != 2 {
		t.Errorf("the project holds %v", entries)
	}
}

func TestAMaskCannotHideACommandOnACard(t *testing.T) {
	hidden := "password='" + generateValue("card") + ";touch<x'; echo ran"
	world := newWorld(t, shell(hidden), shell("password='"+generateValue("card")+"'; echo ran"), done)
	wantOutcome(t, world.Run(local, "--mode=ask", "Go").AnswerAll(true), 0, 1, session.Refused, session.Done)
}
