//go:build linux

package faults_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"duscode/backend/connectors/connectorstest"
	"duscode/backend/e2e/e2etest"
	"duscode/backend/model/modeltest"
	"duscode/backend/policy"
	"duscode/backend/session"
)

// inOwnMounts runs the test again in a process that may mount. It reports true in that process.
func inOwnMounts(t *testing.T) bool {
	if os.Getenv("DUSCODE_OWN_MOUNTS") != "" {
		return true
	}
	again := exec.Command(e2etest.Need(t, "unshare"), "--map-root-user", "--mount", os.Args[0], "-test.run=^"+t.Name()+"$", "-keep="+*keepAs)
	again.Env = append(os.Environ(), "DUSCODE_OWN_MOUNTS=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

func mountDisk(t *testing.T, folder string) {
	must(t, os.MkdirAll(folder, 0o700))
	must(t, syscall.Mount("disk", folder, "tmpfs", 0, "size=8m,mode=700"))
	t.Cleanup(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
}

// fill uses up a disk, and returns how to free it.
func fill(folder string) (free func() error) {
	filler := filepath.Join(folder, "filler")
	_ = os.WriteFile(filler, make([]byte, 9<<20), 0o600) // it stops when the disk is full
	return func() error { return os.Remove(filler) }
}

func failsWith(t *testing.T, result e2etest.Result, words ...string) {
	t.Helper()
	for _, word := range words {
		if result.Code != 1 || !strings.Contains(strings.ToLower(result.Stderr), word) {
			t.Errorf("want a failure that says %q, got %v", word, result)
		}
	}
}

func TestAFullProjectDiskKeepsTheOldFile(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	edit := modeltest.Call("edit_file", object{"path": "a.txt", "old": "old", "new": "new"})
	world := e2etest.New(t, modeltest.Call("read_file", object{"path": "a.txt"}), edit, modeltest.Say("It is full."), edit, modeltest.Say("Done."))
	mountDisk(t, world.Project)
	world.WriteFile("a.txt", "old")
	free := fill(world.Project)

	result := world.Run("--model=local/scripted", "Edit it").Finish()
	must(t, free())
	if left, _ := os.ReadDir(world.Project); world.ReadFile("a.txt") != "old" || len(left) != 1 || !strings.Contains(result.Of(session.Result)[1].Text, "no space left") {
		t.Fatal(left, result)
	}
	if result = world.Run("--resume", result.Events[0].Session, "Again").Finish(); world.ReadFile("a.txt") != "new" {
		t.Error(result)
	}
}

func TestNothingIsSentThatCannotBeLogged(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	world, send := e2etest.New(t), e2etest.Use("desk.send", object{"text": "Hello"})
	mountDisk(t, world.DuscodeHome)
	desk := world.AddRemoteServer()
	world.Model.Push(send, send, modeltest.Say("Sent."))

	run := world.Run("--model=local/scripted", "Send it")
	card := run.Await(session.Approval)
	free := fill(world.DuscodeHome)
	_, err := run.Stdin.Write([]byte(`{"id": "` + card.ID + `", "allow": true}` + "\n"))
	must(t, err)
	failsWith(t, run.Finish(), "disk is full")
	failsWith(t, world.Run("--resume", card.Session, "Again").Finish(), "disk is full")
	must(t, free())

	must(t, syscall.Mount("", world.DuscodeHome, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	failsWith(t, world.Run("--resume", card.Session, "Again").Finish(), "make the duscode folder writable")
	if sent := desk.Take(); len(sent) > 0 {
		t.Errorf("%q was sent with no record", sent)
	}

	must(t, syscall.Mount("", world.DuscodeHome, "", syscall.MS_REMOUNT, ""))
	if result := world.Run("--resume", card.Session, "Again").AnswerAll(true); result.Code != 0 || len(desk.Take()) != 1 {
		t.Error(result)
	}
}

func TestAFullDiskAsksBeforeAFileIsLost(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	remove := e2etest.Shell("rm -r src")
	world := e2etest.New(t, remove, modeltest.Say("Refused."), remove, modeltest.Say("Removed."))
	mountDisk(t, world.DuscodeHome)
	world.WriteFile("src/data", strings.Repeat("0123456789", 1<<20))

	run := world.Run("--model=local/scripted", "Clean up")
	card := run.Answer(policy.Answer{})
	result := run.Finish()
	connectorstest.Holds(t, fmt.Sprint(card), "src/data", "cannot be undone", "almost full")
	var disk syscall.Statfs_t
	must(t, syscall.Statfs(world.DuscodeHome, &disk))
	if result.Code != 0 || world.ReadFile("src/data") == "" || disk.Bavail < disk.Blocks*3/4 {
		t.Fatalf("%d of %d blocks are free: %v", disk.Bavail, disk.Blocks, result)
	}

	result = world.Run("--model=local/scripted", "Clean up").AnswerAll(true)
	if world.ReadFile("src/data") != "" || result.Of(session.Checkpoint)[1].Text != "Undo does not cover src/data." {
		t.Error(result)
	}
}
