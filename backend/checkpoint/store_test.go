//go:build linux

package checkpoint_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"duscode/backend/checkpoint"
)

func TestTheStoreGrowsWithWhatChanged(t *testing.T) {
	f := newFixture(t, "echo secret-value >a; for i in $(seq 20); do head -c 1M /dev/urandom >data$i; done")
	f.runTurn("echo new >a; cat data* >/dev/null")
	if size := f.measureStore(); size > 4096 {
		t.Errorf("the store takes %d bytes", size)
	}
	f.expectOutput("grep -rl secret-value "+f.home, "")
}

func TestTheOldestTurnsGiveWayToTheLimit(t *testing.T) {
	f := newFixture(t, "head -c 1M /dev/urandom >app.jar; echo mine >notes")
	f.limit = 4 << 20
	_, undo := f.undo(f.runTurn("echo overwritten >notes"))
	var turns []string
	for range 10 {
		turns = append(turns, f.runTurn("head -c 1M /dev/urandom >app.jar"))
	}
	if size := f.measureStore(); size > f.limit {
		t.Errorf("the store takes %d bytes", size)
	}
	if _, err := f.project.Load(turns[0]); !errors.Is(err, checkpoint.ErrExpired) {
		t.Errorf("the first turn: %v", err)
	}
	outcome, _ := f.undo(turns[9])
	f.expectNames("restored", outcome.Restored, "app.jar")
	f.undo(undo)
	f.expectOutput("cat notes", "overwritten")
}

func TestAWriteThatCannotBeSavedAsksFirst(t *testing.T) {
	for _, c := range []struct {
		answer     error
		isUntraced bool
		want       string
	}{
		{errors.New("refused"), false, "big1 big2"}, {nil, false, ""}, {errors.New("refused"), true, "big1 big2"}, {nil, true, ""},
	} {
		f := newFixture(t, "head -c 2M /dev/urandom >big1; head -c 2M /dev/urandom >big2")
		f.limit, f.isUntraced = 1<<20, c.isUntraced
		turn, causes := f.beginTurn(), []string{}
		detach := f.recorder.AttachCall(t.Context(), func(_ context.Context, _ string, cause error) error {
			causes = append(causes, cause.Error())
			return c.answer
		})
		if process, err := f.box.Start(t.Context(), f.newCommand("rm big1 big2", nil)); err == nil {
			_, _ = process.Wait()
		}
		detach()
		f.recorder.End()
		f.expectOutput("ls | xargs", c.want)
		if len(causes) != 1 || !strings.Contains(causes[0], "limit of 1 MB") || f.measureStore() > 1<<14 {
			t.Errorf("asked about %q, and stored %d bytes", causes, f.measureStore())
		}
		if outcome, _ := f.revert(checkpoint.Selection{All: true}, turn); c.answer == nil {
			f.expectNames("unsaved", outcome.Unsaved, "big1", "big2")
		}
	}
}

func TestNothingIsWrittenOnceTheCallIsStopped(t *testing.T) {
	for _, isStopped := range []bool{false, true} {
		f := newFixture(t, "head -c 2M /dev/urandom >big")
		f.limit = 1 << 20
		f.beginTurn()
		ctx, stop := context.WithCancel(t.Context())
		defer f.recorder.AttachCall(ctx, func(context.Context, string, error) error {
			if isStopped { // Stop comes while the old content is being dealt with.
				stop()
			}
			return nil
		})()
		hasWritten := false
		err := f.recorder.RecordWrite([]string{f.directory + "/big"}, func() error { hasWritten = true; return nil })
		f.startCommand("touch new")()
		if stop(); hasWritten == isStopped || (err != nil) != isStopped || (f.runAsUser("ls") == "big") != isStopped {
			t.Errorf("stopped %v: written %v, error %v, files %q", isStopped, hasWritten, err, f.runAsUser("ls"))
		}
	}
}

func TestCleanUpDeletesOnlyWhatHasExpired(t *testing.T) {
	f := newFixture(t, "echo old >a; echo shared >b; echo shared >c")
	old := f.runTurn("rm a b")
	f.beginTurn()
	f.runAsUser("find " + f.home + " -type f -exec touch -d '60 days ago' {} +")
	recent := f.runTurn("rm c")
	f.requireNoError(f.store.CleanUpIfDue(t.Context()))
	if _, err := f.project.Load(old); !errors.Is(err, checkpoint.ErrExpired) {
		t.Errorf("the old turn: %v", err)
	}
	f.expectOutput("find "+f.home+"/checkpoints/blobs -type f | wc -l", "1")
	f.undo(recent)
	f.expectOutput("cat c", "shared")

	// Nothing is left of a project that is gone.
	f.beginTurn()
	f.runAsUser("find " + f.home + " -type f -exec touch -d '60 days ago' {} +")
	f.requireNoError(os.RemoveAll(f.directory))
	usage, err := f.store.CleanUp(t.Context())
	if projects, _ := os.ReadDir(f.home + "/checkpoints/projects"); err != nil || usage.Bytes != 0 || len(projects) != 0 || f.measureStore() > 100 {
		t.Errorf("%+v, %v, %v", usage, projects, err)
	}
}

func TestDamagedContentIsNotRestored(t *testing.T) {
	f := newFixture(t, "echo old >a")
	record, err := f.project.Load(f.runTurn("rm a"))
	f.requireNoError(err)
	f.runAsUser("echo x | tee -a " + f.home + "/checkpoints/blobs/*/*")
	plan, err := f.project.NewPlan(t.Context(), []*checkpoint.Record{record}, checkpoint.Selection{})
	f.requireNoError(err)
	defer plan.Close()
	if err := plan.Apply(t.Context(), checkpoint.Header{ID: "undo"}); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	f.expectOutput("ls -A", "")
}
