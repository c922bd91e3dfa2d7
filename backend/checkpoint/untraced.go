package checkpoint

import (
	"context"
	"os"
	"path/filepath"
)

// untracedState covers the time in which a process runs whose writes the operating system does not report.
type untracedState struct {
	processCount int
	// snapshot is the latest one, or "" if no such process is running.
	snapshot string
	// recorded has the paths that were recorded exactly since the snapshot.
	recorded map[string]Version
}

// BeginUntraced implements sandbox.Recorder. Whatever changes until end is called is recorded as uncertain.
func (r *Recorder) BeginUntraced() (end func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil {
		return nil, errNoRecord
	}
	err = r.advanceSnapshot(r.getContext())
	if err != nil {
		err = r.approveUnsaved("", err)
	}
	if err == nil {
		err = r.getContext().Err()
	}
	r.untraced.processCount++
	if err != nil {
		r.endUntraced()
		return nil, err
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.current != nil && r.untraced.snapshot != "" {
			_ = r.advanceSnapshot(r.ctx) // What cannot be saved is asked about before the next command.
		}
		r.endUntraced()
	}, nil
}

func (r *Recorder) endUntraced() {
	if r.untraced.processCount--; r.untraced.processCount == 0 && r.untraced.snapshot != "" {
		r.untraced = untracedState{}
		if r.current != nil {
			_ = r.appendLines(journalLine{Operation: snapshotOperation}) // If it fails, the snapshot is compared again as after a crash.
		}
	}
}

// advanceSnapshot takes a snapshot, and records how it differs from the one before, if a process has run since that.
func (r *Recorder) advanceSnapshot(ctx context.Context) error {
	store, pointerPath := r.project.store, filepath.Join(r.project.directory, snapshotPrefix+hashPath(r.worktree))
	previous := r.untraced.snapshot
	if previous == "" {
		stored, _ := os.ReadFile(pointerPath) // Without it, every file is read.
		previous = parseSnapshotPointer(stored)
	}
	snapshot, unsavedErr := store.takeSnapshot(ctx, r.scope, r.current.detector, previous)
	if snapshot == "" {
		return unsavedErr
	}

	var lines []journalLine
	if r.untraced.snapshot != "" {
		for _, line := range store.listSnapshotChanges(r.untraced.snapshot, snapshot, r.untraced.recorded) {
			if r.pending.byPath[string(line.Path)] == nil { // A traced command is writing to it.
				lines = append(lines, line)
			}
		}
	}
	r.untraced.snapshot, r.untraced.recorded = snapshot, map[string]Version{}
	if err := r.appendLines(append(lines, journalLine{Operation: snapshotOperation, Snapshot: snapshot})...); err != nil {
		return err
	}
	if err := os.WriteFile(pointerPath, []byte(snapshot), 0o600); err != nil {
		return err
	}
	return unsavedErr
}

// parseSnapshotPointer returns "" for a file that is half written.
func parseSnapshotPointer(content []byte) string {
	if len(content) != 2*hashBytes {
		return ""
	}
	return string(content)
}

// recordChangeSinceSnapshot keeps a path's entries in order when a recorded write follows an untraced one.
func (r *Recorder) recordChangeSinceSnapshot(path string, current Version) {
	if r.untraced.snapshot == "" {
		return
	}
	before, isCovered := r.untraced.recorded[path]
	if !isCovered {
		before, isCovered = r.project.store.lookUpSnapshot(r.untraced.snapshot, path)
	}
	if isCovered && before != current {
		r.addEntry(Entry{Path: path, Before: before, After: current, Uncertain: true})
	}
}
