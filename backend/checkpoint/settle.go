package checkpoint

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"duscode/backend/checkpoint/textdiff"
)

func (r *Recorder) wakeSettler() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// settleUntilClosed completes pending writes in the background, and sleeps while there are none.
func (r *Recorder) settleUntilClosed() {
	for interval := time.Duration(0); r.ctx.Err() == nil; interval = r.settleDue() {
		if interval != activePollInterval {
			var timeout <-chan time.Time
			if interval > 0 {
				timeout = time.After(interval)
			}
			select {
			case <-r.wake:
			case <-timeout:
			case <-r.ctx.Done():
				return
			}
		}
		time.Sleep(activePollInterval)
	}
}

// settleDue makes one pass, and returns the time until the next, or 0 if nothing is pending.
func (r *Recorder) settleDue() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checkUnfinished()
	queue := r.pending.finished
	r.pending.finished = nil
	for _, pending := range queue {
		switch {
		case pending.state != finished:
		case time.Now().Before(pending.hashAt):
			r.pending.finished = append(r.pending.finished, pending)
		default:
			r.finalizeUnlocked(pending)
		}
	}

	if len(r.pending.byPath) == 0 {
		return 0
	}
	if r.current.journal != nil {
		r.current.journal.markAlive()
	}
	switch {
	case time.Since(r.pending.lastReportedAt) < changedCallTimeout:
		return activePollInterval
	case r.call != nil:
		return openPollInterval
	}
	return idlePollInterval
}

func (r *Recorder) checkUnfinished() {
	for _, pending := range r.pending.unfinished {
		r.checkFinished(pending)
	}
	r.pending.unfinished = slices.DeleteFunc(r.pending.unfinished, func(pending *pendingWrite) bool { return pending.state != unfinished })
}

// checkRecentWrites finishes a command's previous write before its next one can be seen by anyone.
func (r *Recorder) checkRecentWrites() {
	for range recentWriteCount {
		last := len(r.pending.unfinished) - 1
		if last < 0 {
			return
		}
		if r.checkFinished(r.pending.unfinished[last]); r.pending.unfinished[last].state == unfinished {
			return
		}
		r.pending.unfinished = r.pending.unfinished[:last]
	}
}

// settleFinished finalizes every write that has finished, and compares a snapshot if an untraced process is running.
func (r *Recorder) settleFinished() {
	r.checkUnfinished()
	for _, pending := range r.pending.byPath {
		if pending.state == finished {
			r.finalize(pending)
		}
	}
	if r.untraced.snapshot != "" {
		_ = r.advanceSnapshot(r.ctx) // What cannot be saved is asked about before the next command.
	}
}

// settleAll finalizes every write, and returns those whose file a running process may still write to.
func (r *Recorder) settleAll() (stillOpen []*pendingWrite) {
	r.settleFinished()
	for _, pending := range r.pending.byPath {
		r.finalize(pending)
		stillOpen = append(stillOpen, pending)
	}
	return stillOpen
}

// reopen begins a new entry for each file that is still open. The process cannot be stopped, so the user is not asked.
func (r *Recorder) reopen(stillOpen []*pendingWrite) {
	call := r.call
	r.call = &activeCall{ctx: r.ctx, isAnswered: true}
	defer func() { r.call = call }()
	for _, old := range stillOpen {
		if pending, err := r.beginWrite(old.path, r.scope.locate(old.path).stat()); err == nil {
			pending.callers, pending.writers = old.callers, old.writers
		}
	}
	r.wakeSettler()
}

// finalize ends an entry with what the path holds now.
func (r *Recorder) finalize(pending *pendingWrite) {
	file := r.scope.locate(pending.path)
	info := file.stat()
	after := r.readAfter(pending, info, r.shouldSaveAfter(pending))
	if pending.state == finished && !hasSameContent(pending.finishedInfo, file.stat()) {
		pending.isUncertain = true
	}
	r.appendEntry(pending, after, info)
}

// finalizeUnlocked releases r.mu while it reads the file, so that the command is not held up.
func (r *Recorder) finalizeUnlocked(pending *pendingWrite) {
	file, info, reportedAt := r.scope.locate(pending.path), pending.finishedInfo, pending.reportedAt
	shouldSave := r.shouldSaveAfter(pending)
	r.mu.Unlock()
	after := r.readAfter(pending, info, shouldSave)
	isUnchanged := computeStamp(file.stat()) == computeStamp(info)
	r.mu.Lock()
	switch {
	case pending.state != finished || !pending.reportedAt.Equal(reportedAt): // The command has written to it again.
	case isUnchanged:
		r.appendEntry(pending, after, info)
	default:
		r.finalize(pending)
	}
}

func (r *Recorder) shouldSaveAfter(pending *pendingWrite) bool {
	if IsInGit(pending.path) {
		return !isGitObject(pending.path)
	}
	return pending.before.Exists() || pending.isOwnWrite || r.current.newFileCount < maxSavedNewFiles
}

// readAfter hashes the result of a write. It saves it too if that could be the base of a merge with a later edit.
// It reads only fields of pending that never change.
func (r *Recorder) readAfter(pending *pendingWrite, info fs.FileInfo, shouldSave bool) Version {
	file, store := r.scope.locate(pending.path), r.project.store
	switch {
	case info == nil || info.IsDir():
		return describeWithoutContent(info)
	case info.Size() >= minCloneBytes && computeStamp(info) == pending.beforeStamp:
		return pending.before
	case shouldSave && IsInGit(pending.path):
		if version, err := store.saveFile(context.Background(), file, info); err == nil {
			return version
		}
	case shouldSave && info.Size() <= textdiff.MaxBytes:
		content, err := file.readContent(info)
		if err != nil {
			break
		}
		if textdiff.IsText(content) {
			// Without it, a later edit is a conflict, and nothing is lost.
			_, _ = store.saveContent(context.Background(), content, 0)
		}
		return NewVersion(content, info.Mode()&recordedModeBits)
	}
	return file.readVersion(info)
}

func (r *Recorder) appendEntry(pending *pendingWrite, after Version, info fs.FileInfo) {
	r.stopWatching(pending)
	pending.state = finalized
	delete(r.pending.byPath, pending.path)
	if computeStamp(info) == pending.beforeStamp && pending.before.Hash == unreadableHash {
		pending.before, after = Version{}, Version{} // It is unchanged, which the hashes cannot show.
	} else if !pending.before.Exists() && after.HasContent() {
		r.current.newFileCount++
	}
	r.addEntry(Entry{pending.path, pending.before, after, pending.isUncertain, computeStamp(info)})
}

func (r *Recorder) addEntry(entry Entry) {
	if entry.Before != entry.After {
		r.current.lastEntry[entry.Path] = entry
	}
	if r.untraced.snapshot != "" && (entry.After.Exists() || entry.afterStamp == 0) {
		r.untraced.recorded[entry.Path] = entry.After
	}
	_ = r.appendLines(entry.toLine()) // If it fails, the entry is recovered as after a crash.
}
