package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"duscode/backend/lazyregexp"
)

// CheckWritable tells, without changing anything, why Write would refuse p.
func (r *Root) CheckWritable(p Path) error {
	parent, err := r.enter(path.Dir(p.name), false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer parent.Close()
	_, err = statWritable(parent, p)
	return err
}

// Recorder saves what a write replaces.
type Recorder interface {
	// RecordWrite runs write, which changes only absolutePaths. The last is the target,
	// and no other RecordWrite of that target runs at the same time.
	RecordWrite(absolutePaths []string, write func() error) error
}

const temporaryPrefix = ".dus-"

var temporaryName = lazyregexp.New(`(^|/)\.dus-[A-Z2-7]{26}$`)

// NewTemporaryName returns the name that a file has until all of it is written.
func NewTemporaryName() string { return temporaryPrefix + rand.Text() }

// IsTemporaryName reports whether a slash-separated path ends in a name from NewTemporaryName.
func IsTemporaryName(name string) bool { return temporaryName().MatchString(name) }

// Write replaces or creates the file at p in one step, making missing directories.
// The file keeps its mode and owner, and links to it stay links. It fails with
// ErrMoved if p's name no longer resolves as it did.
func (r *Root) Write(p Path, data []byte) error {
	return r.WriteIf(p, data, func() error { return nil })
}

// WriteIf is Write with a precondition, which is checked at the last moment before the file is replaced.
func (r *Root) WriteIf(p Path, data []byte, precondition func() error) error {
	if now, err := r.Resolve(p.asked); err != nil || now != p {
		return fmt.Errorf("%s %w", p, ErrMoved)
	}
	temporary := NewTemporaryName()
	written := []string{path.Join(path.Dir(p.name), temporary), p.name}
	for directory := path.Dir(p.name); directory != "."; directory = path.Dir(directory) {
		if _, err := r.root.Lstat(directory); err == nil {
			break
		}
		written = slices.Insert(written, 0, directory)
	}
	for i, name := range written {
		written[i] = filepath.Join(r.dir, name)
	}
	return r.RecordWrite(written, func() error { return r.replace(p, temporary, data, precondition) })
}

// RecordWrite passes a write to the root's Recorder, if it has one.
func (r *Root) RecordWrite(absolutePaths []string, write func() error) error {
	if r.recorder == nil {
		return write()
	}
	return r.recorder.RecordWrite(absolutePaths, write)
}

func (r *Root) replace(p Path, temporary string, data []byte, precondition func() error) error {
	parent, err := r.enter(path.Dir(p.name), true)
	if err != nil {
		return err
	}
	defer parent.Close()
	old, err := statWritable(parent, p)
	if err != nil {
		return err
	}
	defer parent.Remove(temporary) //nolint:errcheck // It has usually been renamed.
	if err := writeNew(parent, temporary, data, old); err != nil {
		return fmt.Errorf("write %s: %w", p, err)
	}
	if err := precondition(); err != nil {
		return err
	}
	if err := parent.Rename(temporary, path.Base(p.name)); err != nil {
		return fmt.Errorf("write %s: %w", p, err)
	}
	return nil
}

// statWritable describes the file that a write would replace, or nil if there
// is none. A rename ignores the old file's permissions, so they are checked here.
func statWritable(parent *os.Root, p Path) (fs.FileInfo, error) {
	info, err := statRegular(parent, p)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if info.Mode()&0o222 == 0 || !mayWrite(parent, path.Base(p.name)) {
		return nil, fmt.Errorf("%s %w", p, ErrReadOnly)
	}
	return info, nil
}

// writeNew creates name with the mode and owner of old, which may be nil.
func writeNew(parent *os.Root, name string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := parent.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && old != nil {
		keepOwner(file, old)
		err = file.Chmod(old.Mode())
	}
	return errors.Join(err, file.Sync(), file.Close())
}
