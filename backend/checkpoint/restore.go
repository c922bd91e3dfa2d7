package checkpoint

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"duscode/backend/files"
)

// recordIDLength is short enough to type.
const recordIDLength = 8

// NewRecordID returns an id for a record that is not a turn's.
func NewRecordID() string { return strings.ToLower(rand.Text()[:recordIDLength]) }

// ErrNotApplied is returned by Apply if it has neither changed nor recorded anything.
var ErrNotApplied = errors.New("nothing was changed")

var errChangedSincePlan = errors.New("it has changed in the last moment")

// Apply carries out the plan, and records that under header, so that it can be reverted too. It overwrites nothing
// that it has not saved, goes on past a file that fails, and moves such a file out of p.Restored.
func (p *Plan) Apply(ctx context.Context, header Header) (err error) {
	recorder, err := p.prepare(ctx, header)
	if err != nil {
		p.Restored = []string{}
		return fmt.Errorf("%w: %w", ErrNotApplied, err)
	}
	defer recorder.Close()

	var changed []string
	for _, step := range p.listSteps() {
		stepErr := p.applyStep(recorder, step)
		if stepErr == nil {
			continue
		}
		delete(p.files.planned, step.path)
		if errors.Is(stepErr, errChangedSincePlan) {
			p.Conflicts = toDisplayNames(append(p.Conflicts, step.path))
		} else {
			err = errors.Join(err, fmt.Errorf("%s could not be restored: %w", step.path, stepErr))
		}
		changed = append(changed, step.path)
	}
	p.Restored = p.listRestoredNames()
	return errors.Join(err, recorder.addRemaining(toDisplayNames(changed)))
}

// prepare saves what the plan overwrites, and begins its record.
func (p *Plan) prepare(ctx context.Context, header Header) (*Recorder, error) {
	if err := p.saveCurrentFiles(ctx); err != nil {
		return nil, err
	}
	recorder, err := p.project.NewRecorder(p.worktree)
	if err != nil {
		return nil, err
	}
	recorder.Begin(header, Listener{})
	var remaining []string
	if !p.IsFinal {
		remaining = slices.Concat(p.Conflicts, p.Uncertain)
	}
	if err := recorder.addRemaining(remaining); err != nil {
		return nil, errors.Join(err, recorder.Close())
	}
	return recorder, nil
}

func (r *Recorder) addRemaining(names []string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	lines := make([]journalLine, len(names))
	for i, name := range names {
		lines[i] = journalLine{Operation: remainingOperation, Path: storedPath(name)}
	}
	return r.appendLines(lines...)
}

// saveCurrentFiles drops the changes that would overwrite what cannot be saved. A git directory is never changed in part.
func (p *Plan) saveCurrentFiles(ctx context.Context) error {
	store := p.files.store
	for _, filePath := range p.files.listPlannedPaths() {
		lock := filePath + ".lock"
		if IsInGit(filePath) && p.files.get(lock).Exists() && p.files.readDisk(lock).version.Exists() {
			return fmt.Errorf("git is working on this repository, since %s exists", strings.TrimPrefix(lock, "/"))
		}
		disk := p.files.readDisk(filePath)
		if disk.version.HasContent() && store.reuseBlob(disk.version.Hash) {
			continue
		}
		_, err := store.saveFile(ctx, p.files.scope.locate(filePath), disk.info)
		if err != nil && (IsInGit(filePath) || ctx.Err() != nil) {
			return fmt.Errorf("%s could not be saved first: %w", filePath, err)
		} else if err != nil {
			delete(p.files.planned, filePath)
			p.Unsaved = toDisplayNames(append(p.Unsaved, filePath))
		}
	}
	p.Conflicts = toDisplayNames(append(p.Conflicts, p.files.dropImpossible()...))
	return nil
}

type restoreStep struct {
	path   string
	target Version
	// expected describes what must still be at the path, or is nil for nothing.
	expected fs.FileInfo
}

// listSteps orders the work: modes of directories, removals from the bottom up, and then writes from the top down.
// Git objects come before the refs that name them.
func (p *Plan) listSteps() []restoreStep {
	var modes, removals, objects, writes []restoreStep
	for _, filePath := range p.files.listPlannedPaths() {
		disk, target := p.files.readDisk(filePath), p.files.planned[filePath]
		step := restoreStep{filePath, target, disk.info}
		if disk.version.Exists() && (!target.Exists() || target.Mode.IsDir() != disk.version.Mode.IsDir()) {
			removals = append(removals, restoreStep{path: filePath, expected: step.expected})
			step.expected = nil
		}
		switch {
		case !target.Exists():
		case target.Mode.IsDir() && disk.version.Mode.IsDir():
			modes = append(modes, step)
		case isGitObject(filePath) && target.HasContent() && p.files.readDisk(path.Dir(filePath)).version.Mode.IsDir():
			objects = append(objects, step)
		default:
			writes = append(writes, step)
		}
	}
	slices.Reverse(removals)
	return slices.Concat(modes, removals, objects, writes)
}

func (p *Plan) applyStep(recorder *Recorder, step restoreStep) error {
	scope := p.files.scope
	file := scope.locate(step.path)
	var written []string
	for parent := range listPrefixes(path.Dir(step.path)) {
		if step.target.Exists() && parent != "." && parent != "/" && scope.locate(parent).stat() == nil {
			written = append(written, scope.toAbsolutePath(parent))
		}
	}
	temporary := location{file.root, path.Join(path.Dir(file.name), files.NewTemporaryName())}
	if step.target.HasContent() {
		written = append(written, scope.toAbsolutePath(path.Join(path.Dir(step.path), path.Base(temporary.name))))
	}
	isUnchanged := func() bool { return hasSameContent(step.expected, file.stat()) }

	return recorder.RecordWrite(append(written, scope.toAbsolutePath(step.path)), func() error {
		switch {
		case !isUnchanged():
			return errChangedSincePlan
		case !step.target.Exists():
			if err := file.root.Remove(file.name); err != nil && !p.files.readDisk(step.path).version.Mode.IsDir() {
				return err
			}
			return nil // A directory stays if something has just been put in it.
		case step.target.Mode.IsDir():
			return cmp.Or(file.root.MkdirAll(file.name, 0o777), file.root.Chmod(file.name, step.target.Mode.Perm()|0o700))
		}
		err := p.writeTemporary(temporary, step.target)
		if err == nil && !isUnchanged() {
			err = errChangedSincePlan
		}
		if err == nil {
			err = file.root.Rename(temporary.name, file.name)
		}
		if err != nil {
			_ = file.root.Remove(temporary.name)
		}
		return err
	})
}

func (p *Plan) writeTemporary(temporary location, version Version) error {
	if err := temporary.root.MkdirAll(path.Dir(temporary.name), 0o777); err != nil {
		return err
	}
	content, isInMemory := p.files.contents[version.Hash]
	if !version.Mode.IsRegular() {
		var err error
		if !isInMemory {
			content, err = p.files.store.readContent(version, math.MaxInt64)
		}
		if err != nil {
			return err
		}
		return temporary.root.Symlink(string(content), temporary.name)
	}

	file, err := temporary.root.OpenFile(temporary.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if isInMemory {
		_, err = file.Write(content)
	} else {
		err = p.files.store.copyContent(struct{ io.Writer }{file}, version)
	}
	return errors.Join(err, file.Chmod(version.Mode.Perm()), file.Close())
}
