//go:build unix

package dus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/session"
)

func TestEveryEnvFileIsMasked(t *testing.T) {
	world := newWorld(t, shell("cat .env"), read("z/y/.env"), shell("cp ../fresh z/.env.local; cat z/.env.local"), shell("cat notes"), done)
	world.WriteFile("../shared", "API_KEY=hidden81LmPw77xKd9\n")
	if err := os.Symlink("../shared", filepath.Join(world.Project, ".env")); err != nil {
		t.Fatal(err)
	}
	for i := range 1100 {
		world.WriteFile(fmt.Sprintf("m/%d/file", i), "")
	}
	world.WriteFile("z/y/.env", "TOKEN=hidden93kdLs8812ZZ\n")
	world.WriteFile("../fresh", "PASSWORD=hidden0193kdhhWW72\n")
	world.WriteFile("notes", "BUILD=shown0193kdhhWW72\n")

	wantOutcome(t, world.Run(local, "Go").Finish(), 0, 0, session.Done, session.Done, session.Done, session.Done)

	sent := string(lastRequest(world).Body)
	wantText(t, sent, "[secret:API_KEY]", "[secret:TOKEN]", "[secret:PASSWORD]", "shown0193")
	for _, value := range []string{"hidden81", "hidden93", "hidden01"} {
		if strings.Contains(sent, value) {
			t.Errorf("%s reached the model", value)
		}
	}
}

func TestACommandCannotWriteAMaskOverTheValue(t *testing.T) {
	world := newWorld(t, shell("echo 'TOKEN=[secret:TOKEN]' > .env"), shell("echo 'TOKEN=[other]' > copy"), done)
	world.WriteFile(".env", "TOKEN=hidden93kdLs8812ZZ\n")
	wantOutcome(t, world.Run(local, "Go").Finish(), 0, 0, session.Failed, session.Done)
	if kept, _ := os.ReadFile(filepath.Join(world.Project, ".env")); !strings.Contains(string(kept), "hidden93") {
		t.Errorf(".env holds %q", kept)
	}
}

func TestAWorktreeKnowsItsProjectsEnvFile(t *testing.T) {
	world := newWorld(t, read("notes"), done)
	world.WriteFile("notes", "It was hidden93kdLs8812ZZ.\n")
	for _, command := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "One"}} {
		connectorstest.Git(t, world.Project, command...)
	}
	world.WriteFile(".env", "TOKEN=hidden93kdLs8812ZZ\n")
	wantText(t, world.Run(local, "--worktree", "Go").Finish().Of(session.Result)[0].Text, "[secret:TOKEN]")
}

func TestAnEnvFilesPastIsMasked(t *testing.T) {
	world := newWorld(t, shell("git --no-pager log -p --all; git --no-pager diff --cached; git --no-pager diff"), done)
	git := func(arguments ...string) { connectorstest.Git(t, world.Project, arguments...) }
	save := func(name, text string, then ...string) {
		world.WriteFile(name, text)
		git("add", ".")
		git(then...)
	}
	git("init", "-q")
	save("notes", "BUILD=shown0193kdhhWW72\n", "commit", "-qm", "Notes")
	save("old app/prod.env", "REMOVED_KEY=hidden11LmPw77xKd9\n", "commit", "-qm", "Add")
	git("rm", "-rq", "old app")
	save(".env", "TOKEN=hidden22kdLs8812ZZ\n", "commit", "-qm", "Remove")
	save(".env", "STASHED_KEY=hidden33kdLs8812ZZ\n", "stash", "-q")
	save(".env", "STAGED_KEY=hidden44kdLs8812ZZ\n", "status")
	world.WriteFile(".env", "TOKEN=hidden55kdLs8812ZZ\n")

	wantOutcome(t, world.Run(local, "Go").Finish(), 0, 0, session.Done)

	sent := string(lastRequest(world).Body)
	if strings.Contains(sent, "kdLs8812ZZ") || strings.Contains(sent, "hidden11") {
		t.Errorf("an earlier value reached the model: %s", sent)
	}
	wantText(t, sent, "-TOKEN=[secret:TOKEN]", "[secret:REMOVED_KEY]", "[secret:STASHED_KEY]", "[secret:STAGED_KEY]", "shown0193")
}
