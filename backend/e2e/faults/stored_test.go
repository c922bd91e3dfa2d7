//go:build linux

package faults_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/connectors/sentry/sentrytest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

var keepAs = flag.String("keep", "", "write what this version stores to testdata/stored/NAME.tar.gz")

const (
	// A Duscode folder names its projects by path, so the stored ones always lie here.
	storedHome, storedSecret = "/mnt", "pw-Vx81kQ2mTz"
	storedAnswer             = "Grüße: it is fixed."
)

func atStoredHome(t *testing.T) *e2etest.World {
	mountDisk(t, storedHome)
	world := e2etest.New(t)
	world.DuscodeHome, world.Project = storedHome+"/.duscode", storedHome+"/shop"
	world.Setenv("DUSCODE_HOME="+world.DuscodeHome, "DUSCODE_VAULT_PASSPHRASE=correct horse")
	must(t, os.Mkdir(world.Project, 0o700))
	return world
}

// TestStoredFoldersOpenWhole holds every later release to the folders that earlier ones wrote. Never change or remove one.
func TestStoredFoldersOpenWhole(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	if *keepAs != "" {
		t.Run("keep", keepAFolder)
	}
	archives, _ := filepath.Glob(e2etest.InCheckout("backend/e2e/faults/testdata/stored/*.tar.gz"))
	if len(archives) == 0 {
		t.Fatal("there is no stored folder")
	}
	for _, archive := range archives {
		unpack := func(t *testing.T) *e2etest.World {
			world := atStoredHome(t)
			must(t, world.Command("tar", "-C", storedHome, "-xzf", archive).Run())
			return world
		}
		t.Run(filepath.Base(archive), func(t *testing.T) { opensWhole(t, unpack(t)) })
		t.Run(filepath.Base(archive)+" damaged", func(t *testing.T) { damageIsNamedAndKept(t, unpack(t)) })
	}
}

func keepAFolder(t *testing.T) {
	archive := e2etest.InCheckout("backend/e2e/faults/testdata/stored/" + *keepAs + ".tar.gz")
	if _, err := os.Stat(archive); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(archive, "exists")
	}
	world := atStoredHome(t)
	world.WriteFile("total.js", "before")
	world.WriteFile(world.DuscodeHome+"/settings.json", `{"model": "local/scripted", /* mine */ "mode": "ask"}`)
	world.AddRemoteServer()
	world.Dus(storedSecret, "vault", "set", "DB_PASSWORD")
	world.Connect(sentrytest.Token, "sentry", "--set=organization=acme", "--set=url="+sentrytest.Start(t).URL)
	world.Model.Push(modeltest.Turn{Thinking: "Look first."}.Call("read_file", object{"path": "total.js"}),
		modeltest.Call("write_file", object{"path": "total.js", "content": "after"}), e2etest.Use("desk.get", object{"text": "news"}), modeltest.Say(storedAnswer))
	run := world.Run("--image", e2etest.InCheckout("backend/desktop/icons/idle.png"), "Fix the total")
	run.Answer(policy.Answer{Allow: true, Scope: policy.ForProject})
	world.WriteFile("session", run.Finish().Events[0].Session)
	must(t, os.MkdirAll(filepath.Dir(archive), 0o755))
	must(t, world.Command("tar", "-C", storedHome, "--numeric-owner", "-czf", archive, ".duscode", "shop").Run())
}

func opensWhole(t *testing.T, world *e2etest.World) {
	holds := connectorstest.Holds
	holds(t, world.Dus("", "apps", "list").Stdout, "connected as Acme")
	holds(t, world.Dus("", "mcp", "list", "--quick").Stdout, "desk", "!review")
	if result := world.Dus("", "undo"); world.ReadFile("total.js") != "before" {
		t.Error(result)
	}

	// The edit needs the remembered approval, and the mask needs the vault.
	world.WriteFile("db.txt", storedSecret)
	world.Model.Push(modeltest.Call("read_file", object{"path": "db.txt"}), modeltest.Call("write_file", object{"path": "new.txt", "content": "new"}), modeltest.Say("Done."))
	result := world.Run("--resume", world.ReadFile("session"), "Go on").Finish()
	if result.Code != 0 || world.ReadFile("new.txt") != "new" {
		t.Fatal(result)
	}
	holds(t, result.Of(session.Result)[0].Text, "DB_PASSWORD", "!"+storedSecret)
	holds(t, string(world.Model.Requests()[0].Body), "Fix the total", storedAnswer, "news")
	holds(t, world.ReadFile(world.DuscodeHome+"/settings.json"), "/* mine */")
	if first := stored(t, world.DuscodeHome, world.ReadFile("session")); !slices.ContainsFunc(first, func(event session.Event) bool { return len(event.Images) == 1 }) {
		t.Error("the image is lost")
	}
}

func damageIsNamedAndKept(t *testing.T, world *e2etest.World) {
	world.Model.Push(modeltest.Always(func(modeltest.Request) modeltest.Turn { return modeltest.Say("Hello.") }))
	for name, command := range map[string][]string{
		"settings.json": {"run", "Hi"}, "sessions.db": {"run", "Hi"}, "vault.json": {"vault", "list"}, "apps.json": {"apps", "list"}, "mcp.json": {"mcp", "list", "--quick"},
	} {
		file := filepath.Join(world.DuscodeHome, name)
		whole := world.ReadFile(file)
		for _, damaged := range []string{whole[:len(whole)/2], strings.Repeat("\x00\xff", 600)} {
			world.WriteFile(file, damaged)
			failsWith(t, world.Dus("", command...), name)
			if world.ReadFile(file) != damaged {
				t.Errorf("a damaged %s was overwritten", name)
			}
		}
		world.WriteFile(file, whole)
		if result := world.Dus("", command...); result.Code != 0 {
			t.Errorf("with %s put back: %v", name, result)
		}
	}
}

// The archive has three turns of one session. The first committed, the second was undone over an edit of the user's, and the third was killed.
func TestCheckpointsOfFormat1AreConverted(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	world := atStoredHome(t)
	must(t, world.Command("tar", "-C", storedHome, "-xzf", e2etest.InCheckout("backend/e2e/faults/testdata/checkpoints-format-1.tar.gz")).Run())
	world.WriteFile("a", world.ReadFile("a")+"later\n")
	for _, step := range []struct {
		flags, wantOutput, wantFiles string
	}{
		{"--list", "Put back 1 file", "first 2 3 4 third 6 7 8 9 later third first one"},
		{"", "someone else may have changed it: c", "first 2 3 4 third 6 7 8 9 later third first one"},
		{"--redo", "Put back b", "first 2 3 4 third 6 7 8 9 later mine third first one"},
		{"--force", "Put back c", "first 2 3 4 5 6 7 8 9 mine first one"},
		{"--skip", "conflicts with a later edit: b", "first 2 3 4 5 6 7 8 9 mine first one"},
		{"", "Put back gone", "1 2 3 4 5 6 7 8 9 mine old one"},
	} {
		result := world.Dus("", strings.Fields("undo "+step.flags)...)
		files, _ := world.Command("sh", "-c", "(cat a b c gone; git log --format=%s) 2>/dev/null | xargs").Output()
		if strings.TrimSpace(string(files)) != step.wantFiles || !strings.Contains(result.Stdout, step.wantOutput) {
			t.Fatalf("after undo %s the files hold %s%v", step.flags, files, result)
		}
	}
	if databases, _ := filepath.Glob(world.DuscodeHome + "/checkpoints/*.db*"); len(databases) > 0 {
		t.Errorf("%q are left", databases)
	}
}
