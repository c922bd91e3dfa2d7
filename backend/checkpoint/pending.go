package checkpoint

import (
	"io/fs"
	"os"
	"slices"
	"time"

	"duscode/backend/sandbox"
)

// The sandbox reports a write before it happens, and not when it is complete. An entry must still end with exactly
// what the command left, or a later edit by the user would count as Dus's. So a write passes through two steps:
// it is finished once its system calls have returned and no process has the file open for writing, at which point
// its metadata is noted, and it is finalized once its content is hashed. A change between the two is someone else's.
const (
	activePollInterval = 2 * time.Millisecond
	// A file that stays open is polled less often, and least between calls.
	openPollInterval = 10 * time.Millisecond
	idlePollInterval = 250 * time.Millisecond
	// The kernel does not say whether a running thread has left a system call. It is assumed to have
	// after changedCallTimeout if the path has changed, and otherwise after unchangedCallTimeout.
	changedCallTimeout, unchangedCallTimeout = 50 * time.Millisecond, time.Second
	// maxHashDelay bounds the wait before a file that is written again and again is hashed.
	maxHashDelay = time.Second
	// recentWriteCount is how many unfinished writes are checked before each new one.
	recentWriteCount = 3
	// maxSavedNewFiles bounds the new files of a record whose content is saved too, which lets a later edit be told apart.
	maxSavedNewFiles = 500
)

// pendingWrite is an entry whose After is not known yet.
type pendingWrite struct {
	path        string
	before      Version
	beforeStamp fileStamp
	isUncertain bool
	isOwnWrite  bool

	reportedAt    time.Time
	reportedStamp fileStamp
	callers       []sandbox.Caller // those that may not have returned
	// writers may still have the file open.
	writers []sandbox.Caller

	// These are set while the file stays open.
	watchedInfo fs.FileInfo
	watchID     int32
	// wasReopened says that the command has opened it once more, which explains a close right after that.
	wasReopened, hasUnexplainedClose bool

	state        pendingState
	finishedInfo fs.FileInfo
	hashAt       time.Time
}

type pendingState int

const (
	unfinished pendingState = iota
	finished
	finalized
)

// pendingSet holds a recorder's pending writes. A write whose state has changed leaves its list at the next pass.
type pendingSet struct {
	byPath               map[string]*pendingWrite
	unfinished, finished []*pendingWrite
	lastReportedAt       time.Time
	closes               closeWatcher
}

// maxTrackedWriters bounds pendingWrite.writers for a file that is opened again and again while it stays open.
const maxTrackedWriters = 8

func (r *Recorder) addCaller(pending *pendingWrite, write sandbox.Write) {
	pending.callers = append(slices.DeleteFunc(pending.callers, sandbox.Caller.HasReturned), write.Caller)
	pending.isUncertain = pending.isUncertain || write.IsUncertain
	switch write.Kind {
	case sandbox.Create, sandbox.Modify:
		return
	case sandbox.Remove:
		r.stopWatching(pending)
		return
	case sandbox.OpenForWriting:
		pending.wasReopened = pending.watchedInfo != nil
	case sandbox.Rename, sandbox.Exchange, sandbox.HardLink: // A file can get this name while it is open.
		r.stopWatching(pending)
	}
	pending.writers = slices.DeleteFunc(pending.writers, sandbox.Caller.HasExited)
	pending.writers = append(pending.writers[:min(len(pending.writers), maxTrackedWriters)], write.Caller)
}

// beginWrite saves a path's old content, unless this record has it already. info describes the path now.
func (r *Recorder) beginWrite(path string, info fs.FileInfo) (*pendingWrite, error) {
	now := time.Now()
	r.pending.lastReportedAt = now
	if pending := r.pending.byPath[path]; pending != nil {
		wasReplaced := r.detectReplacement(pending, info)
		if pending.state == unfinished && !wasReplaced || pending.state == finished && hasSameContent(pending.finishedInfo, info) {
			if pending.state == finished {
				pending.state, r.pending.unfinished = unfinished, append(r.pending.unfinished, pending)
				r.current.rewriteCounts[path]++
			}
			pending.reportedAt, pending.reportedStamp = now, computeStamp(info)
			return pending, nil
		}
		r.finalize(pending)
	}

	before, err := r.saveBefore(path, info)
	if err == nil {
		r.recordChangeSinceSnapshot(path, before)
	}
	if appendErr := r.appendLines(journalLine{Operation: beginOperation, Path: storedPath(path), Before: before}); err == nil {
		err = appendErr
	}
	pending := &pendingWrite{path: path, before: before, beforeStamp: computeStamp(info), reportedStamp: computeStamp(info), isUncertain: r.current.hasEnded}
	r.pending.byPath[path], r.pending.unfinished = pending, append(r.pending.unfinished, pending)
	if err != nil {
		err = r.approveUnsaved(path, err)
	}
	if err != nil {
		r.appendEntry(pending, before, info)
		return nil, err
	}
	if info == nil {
		r.current.createdPaths[path] = true
	}
	pending.reportedAt = time.Now() // Saving may have taken long.
	return pending, nil
}

func (r *Recorder) saveBefore(path string, info fs.FileInfo) (Version, error) {
	last, isRewrite := r.current.lastEntry[path]
	if isRewrite {
		r.current.rewriteCounts[path]++
	}
	// Consecutive entries are reverted as one, so the content between them is not needed.
	if isRewrite && last.afterStamp == computeStamp(info) && (!last.Uncertain || r.current.hasEnded) {
		return last.After, nil
	}
	file := r.scope.locate(path)
	version, err := r.project.store.saveFile(r.getContext(), file, info)
	if err == nil {
		return version, nil
	}
	if current := file.stat(); computeStamp(current) != computeStamp(info) { // Someone replaced or removed it meanwhile.
		version, err = r.project.store.saveFile(r.getContext(), file, current)
	}
	if err != nil {
		version.Hash = unreadableHash
	}
	return version, err
}

// hasSameContent allows for a change of times or owner, which the sandbox does not report. Writing sets both times alike.
func hasSameContent(earlier, later fs.FileInfo) bool {
	if earlier == nil || later == nil || earlier.IsDir() || later.IsDir() {
		return computeStamp(earlier) == computeStamp(later)
	}
	wasWritten := !later.ModTime().Equal(earlier.ModTime()) && later.ModTime().Equal(getChangeTime(later))
	return os.SameFile(earlier, later) && earlier.Size() == later.Size() && !wasWritten
}

// checkFinished notes a write's metadata if it is complete.
func (r *Recorder) checkFinished(pending *pendingWrite) {
	if pending.state != unfinished {
		return
	}
	pending.callers = slices.DeleteFunc(pending.callers, sandbox.Caller.HasReturned)
	age := time.Since(pending.reportedAt)
	if len(pending.callers) > 0 && age < changedCallTimeout {
		return
	}
	info := r.scope.locate(pending.path).stat()
	if len(pending.callers) > 0 && age < unchangedCallTimeout && computeStamp(info) == pending.reportedStamp {
		return
	}
	if r.isStillOpen(pending, info) {
		return
	}
	if len(pending.writers) > 0 { // It may have been written to just before it was closed.
		info = r.scope.locate(pending.path).stat()
	}
	r.stopWatching(pending)
	pending.state, pending.finishedInfo, pending.callers, pending.writers = finished, info, nil, nil
	pending.hashAt = time.Now()
	if rewriteCount := r.current.rewriteCounts[pending.path]; rewriteCount > 2 {
		pending.hashAt = pending.hashAt.Add(min(activePollInterval<<min(rewriteCount-2, 10), maxHashDelay))
	}
	r.pending.finished = append(r.pending.finished, pending)
}

// isStillOpen also marks the write as uncertain if another process has written to the file while it was open.
func (r *Recorder) isStillOpen(pending *pendingWrite, info fs.FileInfo) bool {
	if r.detectReplacement(pending, info) || len(pending.writers) == 0 || info == nil || !info.Mode().IsRegular() {
		return false
	}
	haveWritersExited := !slices.ContainsFunc(pending.writers, func(writer sandbox.Caller) bool { return !writer.HasExited() })
	file := r.scope.locate(pending.path)
	isOpen, isKnown := isOpenForWriting(file, info)
	// The kernel reports a close just before it takes effect, so only one from the previous poll shows another writer.
	if isOpen && isKnown && (haveWritersExited || pending.hasUnexplainedClose) {
		pending.isUncertain = true
	}
	if r.pending.closes.takeClose(pending.watchID) {
		isExplained := pending.wasReopened && time.Since(pending.reportedAt) < changedCallTimeout
		pending.hasUnexplainedClose = pending.hasUnexplainedClose || !isExplained
		pending.wasReopened = false
	}
	if !isOpen || haveWritersExited || pending.hasUnexplainedClose && !isKnown {
		return false
	}
	if pending.watchedInfo == nil && time.Since(pending.reportedAt) >= activePollInterval {
		pending.watchedInfo, pending.watchID = info, r.pending.closes.watch(file, info)
	}
	return true
}

// detectReplacement reports whether someone else has removed or replaced a file that a command has open.
func (r *Recorder) detectReplacement(pending *pendingWrite, info fs.FileInfo) bool {
	if pending.watchedInfo == nil || info != nil && os.SameFile(pending.watchedInfo, info) {
		return false
	}
	pending.isUncertain = true
	r.stopWatching(pending)
	return true
}

func (r *Recorder) stopWatching(pending *pendingWrite) {
	r.pending.closes.unwatch(pending.watchID)
	pending.watchedInfo, pending.watchID, pending.wasReopened, pending.hasUnexplainedClose = nil, 0, false, false
}
