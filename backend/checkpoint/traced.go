package checkpoint

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"duscode/backend/sandbox"
)

// Covers implements sandbox.Recorder.
func (r *Recorder) Covers(absolute string) bool {
	recordedPath, isInside := r.scope.toRecordedPath(absolute)
	if !isInside || r.ctx.Err() != nil { // A shared process can outlive the recorder.
		return false
	}
	// A write through a hard link changes the file under its other names too.
	return !r.isExcluded(recordedPath) || r.hasHardLinks.Load()
}

func (r *Recorder) isExcluded(recordedPath string) bool {
	for directory := range listPrefixes(recordedPath) {
		if _, isExcluded := r.excluded.Load(directory); isExcluded {
			return true
		}
	}
	return false
}

// listPrefixes yields a, a/b and a/b/c for a/b/c.
func listPrefixes(recordedPath string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for index := 1; index < len(recordedPath); index++ {
			if recordedPath[index] == '/' && !yield(recordedPath[:index]) {
				return
			}
		}
		yield(recordedPath)
	}
}

// BeforeWrite implements sandbox.Recorder.
func (r *Recorder) BeforeWrite(write sandbox.Write) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil {
		return errNoRecord
	}
	r.checkRecentWrites()
	defer r.wakeSettler()

	target, isTargetInside := r.scope.toRecordedPath(write.Path)
	source, isSourceInside := r.scope.toRecordedPath(write.Source)
	var err error
	switch {
	case !isTargetInside: // Renames and links cannot cross the sandbox's mounts.
	case write.Kind == sandbox.Rename && isSourceInside:
		err = r.beginMove(source, target, write)
	case write.Kind == sandbox.Exchange && isSourceInside:
		if err = r.beginMove(source, target, write); err == nil {
			err = r.beginMove(target, source, write)
		}
	case write.Kind == sandbox.HardLink && isSourceInside:
		err = r.beginHardLink(source, target, write)
	default:
		err = r.beginTracedWrite(target, write)
	}
	if err != nil {
		return err
	}
	return r.getContext().Err()
}

func (r *Recorder) beginTracedWrite(recordedPath string, write sandbox.Write) error {
	info := r.scope.locate(recordedPath).stat()
	needsExisting := write.Kind == sandbox.Remove || write.Kind == sandbox.Modify
	needsAbsent := write.Kind == sandbox.Create || write.Kind == sandbox.HardLink
	if needsExisting && info == nil || needsAbsent && info != nil {
		return nil // The call will fail.
	}
	if info != nil && (write.Kind == sandbox.OpenForWriting || write.Kind == sandbox.Modify) {
		for _, otherName := range r.hardLinks[getInode(info)] {
			otherInfo := r.scope.locate(otherName).stat()
			if otherName == recordedPath || otherInfo == nil || !os.SameFile(info, otherInfo) {
				continue
			}
			if _, err := r.beginUnlessExcluded(otherName, otherInfo, write); err != nil {
				return err
			}
		}
	}
	_, err := r.beginUnlessExcluded(recordedPath, info, write)
	return err
}

func (r *Recorder) beginHardLink(source, target string, write sandbox.Write) error {
	// Git links each new object to its final name, and never writes to one again.
	if info := r.scope.locate(source).stat(); info != nil && !r.isExcluded(source) && !isGitObject(source) {
		names := r.hardLinks[getInode(info)]
		r.hardLinks[getInode(info)] = append(slices.DeleteFunc(names, func(name string) bool { return name == source || name == target }), source, target)
		r.hasHardLinks.Store(true)
	}
	return r.beginTracedWrite(target, write)
}

// beginMove covers everything in a directory, under both its old and its new name.
func (r *Recorder) beginMove(source, target string, write sandbox.Write) error {
	beginBoth := func(from string, _ bool) (isRecorded bool, err error) {
		to := target + strings.TrimPrefix(from, source)
		isSourceRecorded, err := r.beginUnlessExcluded(from, r.scope.locate(from).stat(), write)
		if err != nil {
			return false, err
		}
		isTargetRecorded, err := r.beginUnlessExcluded(to, r.scope.locate(to).stat(), write)
		return isSourceRecorded || isTargetRecorded, err
	}
	info, targetInfo := r.scope.locate(source).stat(), r.scope.locate(target).stat()
	if info == nil {
		if targetInfo == nil {
			return nil
		}
		// The source may be a pipe or socket, which would replace the target.
		_, err := r.beginUnlessExcluded(target, targetInfo, write)
		return err
	}
	if info.IsDir() && targetInfo == nil && r.isRebuildableNow(source) && !r.isExcluded(target) {
		// Tools prepare such a directory under a temporary name, which the user need not hear of.
		r.sourceDirectories[source] = r.current.createdPaths[source]
		r.exclude(target)
	}
	isRecorded, err := beginBoth(source, info.IsDir())
	if err != nil || !isRecorded || !info.IsDir() {
		return err
	}
	return r.scope.walk(source, beginBoth)
}

func (r *Recorder) isRebuildableNow(directory string) bool {
	return !r.sourceDirectories[directory] && r.current.detector.hasMarker(directory) && r.current.detector.isRebuildable(directory)
}

func (r *Recorder) beginUnlessExcluded(recordedPath string, info fs.FileInfo, write sandbox.Write) (isRecorded bool, err error) {
	if r.isExcluded(recordedPath) || r.excludeIfRebuildable(recordedPath, info) {
		return false, nil
	}
	if directory, name := path.Dir(recordedPath), path.Base(recordedPath); isMarker(name) && info == nil {
		r.expectMarker(directory, name)
	}
	pending, err := r.beginWrite(recordedPath, info)
	if err == nil {
		r.addCaller(pending, write)
	}
	return true, err
}

// expectMarker has a directory examined again once it holds the marker. A cache marker does not turn existing files into a cache.
func (r *Recorder) expectMarker(directory, name string) {
	if name == cacheMarker && !r.current.createdPaths[directory] {
		names, _ := r.scope.locate(directory).listNames()
		r.sourceDirectories[directory] = len(names) > 0 && !slices.Contains(names, virtualEnvMarker)
	}
	r.current.recordedDirectories[directory] = false
}

// excludeIfRebuildable examines the directories that lead to a path, and the path itself unless it is a file.
func (r *Recorder) excludeIfRebuildable(recordedPath string, info fs.FileInfo) bool {
	current := r.current
	for directory := range listPrefixes(recordedPath) {
		isRecorded, isExamined := current.recordedDirectories[directory]
		isLast := directory == recordedPath
		if isLast && info == nil {
			if !slices.Contains(rebuildableNames, path.Base(directory)) {
				return false
			}
		} else if isRecorded || r.sourceDirectories[directory] || isLast && !info.IsDir() {
			continue
		}
		if current.detector.isRebuildable(directory) {
			r.exclude(directory)
			return true
		}
		if !isExamined {
			current.recordedDirectories[directory] = true
		}
	}
	return false
}

func (r *Recorder) exclude(directory string) {
	if _, isKnown := r.excluded.LoadOrStore(directory, true); isKnown {
		return
	}
	// The entries of a new directory must be complete for a reader to drop them.
	if r.current.createdPaths[directory] {
		for pendingPath, pending := range r.pending.byPath {
			if isWithin(pendingPath, directory) {
				r.finalize(pending)
			}
		}
	}
	_ = r.appendLines(journalLine{Operation: excludeOperation, Path: storedPath(directory)}) // It only informs the user.
}
