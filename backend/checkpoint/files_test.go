//go:build linux

package checkpoint_test

import (
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"duscode/backend/checkpoint"
	"duscode/backend/sandbox"
)

func TestAnyTurnCanBeUndoneAndRedone(t *testing.T) {
	requireSandbox(t)
	name := rapid.SampledFrom([]string{"a", "b", "d", "d/a", "d/e", "d/e/f", "d-x", "l/a", "d/../b"})
	steps := []string{
		"echo N >A", "echo N >>A", ": >A", "mkdir -p A", "rm -rf A", "mv A B", "cp -a A B", "ln -s missing A", "ln -sn d l", "chmod 755 A",
		"sed -i s/$/N/ A", "truncate -s N A", "(cd A && echo N >f)",
	}
	script := rapid.Custom(func(t *rapid.T) (script string) {
		for i := range rapid.IntRange(1, 10).Draw(t, "stepCount") {
			replacer := strings.NewReplacer("N", fmt.Sprint(i), "A", name.Draw(t, "a"), "B", name.Draw(t, "b"))
			script += replacer.Replace(rapid.SampledFrom(steps).Draw(t, "step")) + "; "
		}
		return script
	})
	rapid.Check(t, func(r *rapid.T) {
		f := openFixture(r, t.TempDir(), script.Draw(r, "setup"), "")
		defer f.close()
		f.isUntraced = rapid.Bool().Draw(r, "isUntraced")
		before := f.listFiles()
		first, second := f.runTurn(script.Draw(r, "first")), f.runTurn(script.Draw(r, "second"))
		after := f.listFiles()
		outcome, undo := f.revert(checkpoint.Selection{All: f.isUntraced}, first, second)
		if got := f.listFiles(); !maps.Equal(got, before) {
			r.Fatalf("undone: %q, want %q: %+v", got, before, outcome)
		}
		if f.undo(undo); !maps.Equal(f.listFiles(), after) {
			r.Fatalf("redone: %q, want %q", f.listFiles(), after)
		}
	})
}

func TestEveryWayToWriteIsRecorded(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	python := func(code string) string { return `python3 -c "import ctypes, mmap, os; ` + code + `"` }
	for name, script := range map[string]string{
		"mmap after close":       python("f = os.open('a', os.O_RDWR); m = mmap.mmap(f, 0); os.close(f); __import__('time').sleep(0.1); m[0:1] = b'X'"),
		"truncate by path":       python("os.truncate('a', 1)"),
		"directory descriptor":   python("d = os.open('d', os.O_RDONLY); os.unlink('b', dir_fd=d)"),
		"fchmod when read-only":  python("os.fchmod(os.open('a', os.O_RDONLY), 0o700)"),
		"exchange":               python("ctypes.CDLL(None).renameat2(-100, b'a', -100, b'd', 2)"),
		"unnamed file":           python("f = os.open('.', os.O_TMPFILE | os.O_WRONLY); os.write(f, b'x'); os.link(f'/proc/self/fd/{f}', 'new', src_dir_fd=f)"),
		"reopened descriptor":    "exec 3<a; echo x >/dev/fd/3",
		"working directory link": "cd d; echo x >/proc/self/cwd/b",
		"link from outside":      `ln -s "$PWD/d" /tmp/link; echo x >/tmp/link/b`,
		"hard link":              "mkdir node_modules; ln a node_modules/x; sleep 0.1; echo x >node_modules/x; rm -r node_modules",
		"second name":            "ln a b; sleep 0.1; echo x >>b",
		"moved and linked":       "mv many moved; ln -s moved many",
		"renamed while open":     "exec 3>>a; mv a c; sleep 0.1; echo x >&3",
		"moved out of the way":   "mkdir node_modules; mv d node_modules/d; rm -r node_modules",
		"times set afterwards":   "mkdir /tmp/x; echo x >/tmp/x/a; touch -d 2001-01-01 /tmp/x/a; tar -C /tmp/x -c a | tar -x",
		"rewritten many times":   "for i in $(seq 300); do echo $i >>a; done",
		"name that is not UTF-8": `rm "$(printf 'caf\351\n.txt')"`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, `mkdir d many; (cd many; seq 400 | xargs touch); echo one >a; echo two >d/b; echo three >"$(printf 'caf\351\n.txt')"`)
			before := f.listFiles()
			turn := f.runTurn(script)
			if maps.Equal(f.listFiles(), before) {
				t.Fatal("the command changed nothing")
			}
			if outcome, _ := f.undo(turn); !maps.Equal(f.listFiles(), before) {
				t.Errorf("got %q, want %q: %+v", f.listFiles(), before, outcome)
			}
		})
	}
}

func TestWhatTheUserWritesDuringACommandStays(t *testing.T) {
	f := newFixture(t, "seq 9 >shared; echo old >theirs; echo old >locked; mkdir full; touch full/file")
	turn := f.runTurnWithUser(
		"sed -i s/2/dus/ shared; mkdir new; echo dus >new/dus; rmdir full; exec 3<>locked 3>&-; rm -f missing",
		"sed -i s/3/user/ shared; echo user >theirs; echo user >new/user; echo user >locked; echo user >missing",
		"sed -i s/8/dus/ shared")
	outcome, _ := f.undo(turn)
	f.expectNames("restored", outcome.Restored, "new/dus", "shared")
	f.expectNames("left to decide", append(outcome.Conflicts, outcome.Uncertain...))
	f.expectOutput("cat shared theirs new/* locked missing | xargs", "1 2 user 4 5 6 7 8 9 user user user user")
}

func TestAFileThatBothHaveOpenIsUncertain(t *testing.T) {
	for name, edit := range map[string]string{"in place": "echo user >>log", "replaced": "sed -i '$a user' log"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "echo old >log; echo old >other")
			turn := f.runTurnWithUser("exec 3>>log 4>>other 5>>log 6>>other; echo dus >&3", edit, "echo dus >&4")
			outcome, _ := f.undo(turn)
			f.expectNames("uncertain", outcome.Uncertain, "log")
			f.expectOutput("cat log other | xargs", "old dus user old")
		})
	}
}

func TestLaterEditsAreMergedOrLeftAlone(t *testing.T) {
	f := newFixture(t, "echo 1 >a; seq 9 >b; echo 1 >c; echo 1 >deleted; printf '\\0old' >binary")
	first := f.runTurn("echo 2 >a; sed -i s/2/dus/ b; echo 2 >c; mkdir new; touch new/dus; echo dus >created; echo 2 >deleted; printf '\\0dus' >binary")
	f.runAsUser("echo mine >>a; chmod 700 c")
	second := f.runTurn("echo 3 >>a")
	f.runAsUser("sed -i 's/dus/mine/; s/9/nine/' b; touch new/mine; echo mine >>created; rm deleted; printf mine >>binary")
	outcome, undo := f.undo(first, second)
	f.expectNames("conflicts", outcome.Conflicts, "b", "binary", "created", "deleted")
	f.expectOutput("cat a b c created | xargs; ls new; stat -c %a c", "1 mine 1 mine 3 4 5 6 7 8 nine 1 dus mine\nmine\n700")

	_, forced := f.revert(checkpoint.Selection{Names: []string{"b", "created"}}, first, second, undo)
	f.expectOutput("cat b | xargs; ls", "1 2 3 4 5 6 7 8 nine\na\nb\nbinary\nc\nnew")
	f.undo(forced)
	f.expectOutput("cat b created | xargs", "1 mine 3 4 5 6 7 8 nine dus mine")
}

func TestNothingIsRestoredThroughALink(t *testing.T) {
	f := newFixture(t, "mkdir -p d hooks; echo dus >d/post-commit")
	turn := f.runTurn("rm -r d")
	f.runAsUser("ln -s hooks d")
	outcome, _ := f.undo(turn)
	f.expectNames("conflicts", outcome.Conflicts, "d", "d/post-commit")
	f.expectOutput("ls hooks; readlink d", "hooks")
}

func TestUntracedChangesAreLeftToTheUser(t *testing.T) {
	f := newFixture(t, "echo old >dus; echo old >user; echo old >before; echo old >tool")
	f.isUntraced = true
	f.runTurn("true")
	f.runAsUser("echo user >before")
	turn := f.runTurnWithUser("echo dus >dus", "echo user >user", "true")
	outcome, _ := f.undo(turn)
	f.expectNames("uncertain", outcome.Uncertain, "dus", "user")
	f.expectOutput("cat dus user before | xargs", "dus user user")
	f.revert(checkpoint.Selection{Names: []string{"dus"}}, turn)
	f.expectOutput("cat dus user before | xargs", "old user user")
}

func TestAFileToolStaysCertainBesideAnUntracedService(t *testing.T) {
	f := newFixture(t, "echo old >tool")
	f.isUntraced = true
	turn := f.beginTurn()
	wait := f.startCommand("until test -e stop; do sleep 0.01; done")
	f.requireNoError(f.recorder.RecordWrite([]string{f.directory + "/tool"}, func() error {
		f.runAsUser("echo dus >tool")
		return nil
	}))
	f.runAsUser("touch stop")
	wait()
	f.recorder.End()
	outcome, _ := f.undo(turn)
	f.expectNames("restored", outcome.Restored, "tool")
	f.expectNames("uncertain", outcome.Uncertain, "stop")
}

func TestWhatAServiceWritesAfterItsTurnIsUncertain(t *testing.T) {
	f := newFixture(t, "echo old >data")
	turn := f.beginTurn()
	wait := f.startCommand("echo dus >built; exec 3>>data; until test -e request; do sleep 0.01; done; echo order >&3; echo order >upload")
	f.waitUntil(func() bool { return f.runAsUser("cat built") == "dus" })
	f.recorder.End()
	f.runAsUser("touch request")
	wait()
	f.recorder.End()
	outcome, _ := f.undo(turn)
	f.expectNames("restored", outcome.Restored, "built")
	f.expectNames("uncertain", outcome.Uncertain, "data", "upload")
}

func TestOnlyWhatCanBeRebuiltIsLeftOut(t *testing.T) {
	const setup = `git init -q; mkdir -p node_modules/a node_modules/patched target src .venv/bin app/lib/python3/site-packages .ssh
		touch node_modules/a/x node_modules/patched/x target/CACHEDIR.TAG target/x src/x .venv/pyvenv.cfg .venv/bin/python .ssh/key
		touch app/pyvenv.cfg app/main.py app/lib/python3/site-packages/x; git add node_modules/patched
		mkdir -p tools/bin; touch tools/pyvenv.cfg tools/bin/deploy`
	for _, isUntraced := range []bool{false, true} {
		f := newFixture(t, setup)
		f.isUntraced = isUntraced
		turn := f.runTurn("touch src/CACHEDIR.TAG; rm -r node_modules target src/x .venv app tools .ssh/key")
		outcome, _ := f.revert(checkpoint.Selection{All: true}, turn)
		f.expectNames("excluded", outcome.Excluded, ".venv", "app/lib/python3/site-packages", "node_modules/a", "target")
		f.expectOutput("find . -name .git -prune -o -type f -print | sort | xargs",
			"./app/main.py ./app/pyvenv.cfg ./node_modules/patched/x ./src/x ./tools/bin/deploy ./tools/pyvenv.cfg")
	}
}

func TestANewEnvironmentIsNotRemovedInPart(t *testing.T) {
	f := newFixture(t, "")
	turn := f.runTurn(`mkdir -p env/bin env/lib/python3; touch env/pyvenv.cfg env/bin/python env/lib/python3/x
		mkdir tmp1; touch tmp1/CACHEDIR.TAG; mv tmp1 target; touch target/x source`)
	outcome, _ := f.undo(turn)
	f.expectNames("restored", outcome.Restored, "source")
	f.expectNames("excluded", outcome.Excluded, "env", "target")
	f.expectOutput("find . -type f | sort | xargs", "./env/bin/python ./env/lib/python3/x ./env/pyvenv.cfg ./target/CACHEDIR.TAG ./target/x")
}

func TestAnEditIsNotCreditedToACommandThatKeepsComputing(t *testing.T) {
	f := newFixture(t, "echo old >a; mkdir node_modules")
	turn := f.beginTurn()
	wait := f.startCommand(": >started; : >>a; until test -e node_modules/resumed; do i=0; while ((i < 20000)); do ((i++)); done; done")
	f.waitUntil(func() bool { return strings.Contains(f.runAsUser("ls"), "started") })
	f.runAsUser("sleep 0.7; echo user >>a; sleep 0.1; touch node_modules/resumed")
	wait()
	f.recorder.End()
	f.undo(turn)
	f.expectOutput("xargs <a", "old user")
}

func TestAMovedFileStaysWhileItsOldPathIsTaken(t *testing.T) {
	f := newFixture(t, "echo notes >a")
	turn := f.runTurn("mv a archived")
	f.runAsUser("echo mine >a")
	outcome, _ := f.undo(turn)
	f.expectNames("conflicts", outcome.Conflicts, "a", "archived")
	f.expectOutput("cat a archived | xargs", "mine notes")
}

func TestASharedProcessIsCertainOnlyDuringOneSessionsCall(t *testing.T) {
	f, other := newFixture(t, ""), newFixture(t, "")
	shared := &sandbox.SharedRecorder{}
	f.requireNoError(f.box.Close())
	f.box = sandbox.New(sandbox.Config{Project: f.directory, Cache: t.TempDir(), Recorder: shared})
	attach := func(recorder *checkpoint.Recorder) func() {
		detach, err := shared.Attach(sandbox.WithRecorder(t.Context(), recorder))
		f.requireNoError(err)
		return detach
	}
	turn := f.beginTurn()
	detachOther, detach := attach(other.recorder), attach(f.recorder)
	f.startCommand("touch both")()
	detachOther()
	f.startCommand("touch alone")()
	detach()
	f.startCommand("touch late")()
	f.recorder.End()
	outcome, _ := f.undo(turn)
	f.expectNames("restored", outcome.Restored, "alone")
	f.expectNames("uncertain", outcome.Uncertain, "both", "late")
}

func TestAWriteThroughTheCommandsOwnMountIsNotLost(t *testing.T) {
	for _, script := range []string{
		`mkdir /tmp/view; unshare -Um --keep-caps python3 -c "import ctypes, os; ctypes.CDLL(None).mount(b'.', b'/tmp/view', 0, 4096, 0); os.remove('/tmp/view/a')"`,
		`unshare -U --keep-caps python3 -c "import os; os.chroot('.'); os.remove('/a')"`,
	} {
		f := newFixture(t, "echo old >a")
		turn := f.runTurn(script)
		f.expectOutput("ls", "")
		f.revert(checkpoint.Selection{All: true}, turn)
		f.expectOutput("cat a", "old")
	}
}
