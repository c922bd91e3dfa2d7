// Package files reads, writes, walks and searches one folder and nothing
// outside it. A name is first resolved to a link-free Path, which is what gets
// judged; access then follows no link at all, so a link that appears in
// between cannot redirect it.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Reasons for a refusal. They are wrapped with the path, as in "a.txt is read-only".
var (
	ErrOutside  = errors.New("is outside the project")
	ErrHidden   = errors.New("holds credentials and cannot be opened")
	ErrFolder   = errors.New("is a folder")
	ErrSpecial  = errors.New("is a pipe, socket or device, not a file")
	ErrReadOnly = errors.New("is read-only")
	ErrTooLarge = errors.New("is too large")
	ErrMoved    = errors.New("leads to another place than when it was checked")
)

// Options tune a Root.
type Options struct {
	// Hidden lists absolute paths that stay closed even inside the folder.
	Hidden []string
	// Recorder, if set, is given every write.
	Recorder Recorder
}

// Root gives access to one folder. It is safe for concurrent use.
type Root struct {
	dir      string
	root     *os.Root
	hidden   []string // relative to dir, folded
	recorder Recorder
}

// Open confines access to dir.
func Open(dir string, options Options) (*Root, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &Root{recorder: options.Recorder}
	if r.dir, err = filepath.EvalSymlinks(absolute); err != nil {
		return nil, fmt.Errorf("open the folder: %w", err)
	}
	for _, hidden := range options.Hidden {
		if !filepath.IsAbs(hidden) {
			continue
		}
		if target, err := followLinks(hidden); err == nil {
			hidden = target
		}
		if _, inside := relative(hidden, r.dir); inside {
			return nil, fmt.Errorf("%s %w: choose another folder", dir, ErrHidden)
		}
		if name, inside := relative(fold(r.dir), fold(hidden)); inside {
			r.hidden = append(r.hidden, name)
		}
	}
	// The final dot makes the open fail on a pipe, where it would wait.
	if r.root, err = os.OpenRoot(r.dir + string(filepath.Separator) + "."); err != nil {
		return nil, fmt.Errorf("open the folder: %w", err)
	}
	return r, nil
}

// Dir is the folder's absolute, link-free path.
func (r *Root) Dir() string { return r.dir }

// Close releases the folder.
func (r *Root) Close() error { return r.root.Close() }

// Stat describes what is at p.
func (r *Root) Stat(p Path) (fs.FileInfo, error) { return r.root.Lstat(p.name) }

// Open opens a regular file for reading. It never waits on a pipe or device.
func (r *Root) Open(p Path) (*os.File, error) {
	parent, err := r.enter(path.Dir(p.name), false)
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	listed, err := statRegular(parent, p)
	if err != nil {
		return nil, err
	}
	file, err := parent.OpenFile(path.Base(p.name), os.O_RDONLY|noWait, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(listed, opened) || !opened.Mode().IsRegular() {
		return nil, errors.Join(fmt.Errorf("%s %w", p, ErrMoved), file.Close())
	}
	return file, nil
}

// Read returns a whole file, or ErrTooLarge if it has more than limit bytes.
func (r *Root) Read(p Path, limit int64) ([]byte, error) {
	file, err := r.Open(p)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s %w (over %d MB)", p, ErrTooLarge, limit>>20)
	}
	return data, err
}

// List returns a folder's own entries by name, ignored ones included.
func (r *Root) List(p Path) ([]fs.DirEntry, error) {
	dir, err := r.openFolder(p.name)
	if err != nil {
		return nil, err
	}
	defer dir.close()
	entries, err := dir.list()
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return r.hides(path.Join(p.name, entry.Name()))
	})
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// statRegular describes p, which lies in parent, if it is a regular file.
func statRegular(parent *os.Root, p Path) (fs.FileInfo, error) {
	info, err := parent.Lstat(path.Base(p.name))
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s %w", p, ErrFolder)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, fmt.Errorf("%s %w", p, ErrMoved)
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0:
		return nil, fmt.Errorf("%s %w", p, ErrSpecial)
	}
	return info, nil
}

// enter opens a folder step by step, since os.Root alone would follow a link
// to a hidden or protected place inside the project.
func (r *Root) enter(dir string, create bool) (*os.Root, error) {
	current, err := r.root.OpenRoot(".")
	if err != nil || dir == "." {
		return current, err
	}
	for name := range strings.SplitSeq(dir, "/") {
		next, err := enterChild(current, name, create)
		_ = current.Close()
		if err != nil {
			return nil, err
		}
		current = next
	}
	return current, nil
}

func enterChild(parent *os.Root, name string, create bool) (*os.Root, error) {
	if create {
		if err := parent.Mkdir(name, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	listed, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if listed.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a file, not a folder", name)
	}
	child, err := parent.OpenRoot(name + "/.")
	if err != nil {
		return nil, err
	}
	if opened, err := child.Stat("."); err != nil || !os.SameFile(listed, opened) {
		return nil, errors.Join(fmt.Errorf("%s %w", name, ErrMoved), child.Close())
	}
	return child, nil
}
