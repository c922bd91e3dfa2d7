package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"duscode/backend/sandbox"
)

// externalGitPath stands in records for a git directory outside the project, as a subdirectory or a worktree has.
const externalGitPath = "/.git"

// scope is the directories whose writes are recorded. It converts between absolute and recorded paths.
type scope struct {
	root, externalGit *os.Root // externalGit may be nil
	hidden            []string // recorded paths
}

func (p *Project) openScope(worktree string) (*scope, error) {
	directory, err := filepath.EvalSymlinks(cmp.Or(worktree, p.path))
	if err != nil {
		return nil, fmt.Errorf("open the project: %w", err)
	}
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, fmt.Errorf("open the project: %w", err)
	}
	s := &scope{root: root}
	gitDirectory := sandbox.FindExternalGitDir(directory)
	if worktree != "" && gitDirectory == "" { // A discarded worktree no longer names its repository.
		gitDirectory = cmp.Or(sandbox.FindExternalGitDir(p.path), filepath.Join(p.path, ".git"))
	}
	if resolved, err := filepath.EvalSymlinks(gitDirectory); gitDirectory != "" && err == nil {
		s.externalGit, _ = os.OpenRoot(resolved) // Commands cannot write to one that cannot be opened.
	}
	for _, absolute := range append([]string{p.store.directory}, p.store.hidden...) {
		if path, isInside := s.toRecordedPath(absolute); isInside {
			s.hidden = append(s.hidden, path)
		}
	}
	return s, nil
}

func (s *scope) close() error {
	if s.externalGit == nil {
		return s.root.Close()
	}
	return errors.Join(s.root.Close(), s.externalGit.Close())
}

// toRecordedPath returns false for a path that is outside the scope or hidden, and for the project itself.
func (s *scope) toRecordedPath(absolute string) (string, bool) {
	if path, isInside := cutDirectory(absolute, s.root.Name()); isInside {
		return path, !s.isHidden(path)
	}
	if s.externalGit == nil {
		return "", false
	}
	path, isInside := cutDirectory(absolute, s.externalGit.Name())
	return externalGitPath + "/" + path, isInside
}

func cutDirectory(absolute, directory string) (string, bool) {
	rest, found := strings.CutPrefix(absolute, strings.TrimSuffix(directory, string(filepath.Separator)))
	if !found || len(rest) < 2 || rest[0] != filepath.Separator {
		return "", false
	}
	return filepath.ToSlash(rest[1:]), true
}

func (s *scope) isHidden(path string) bool {
	return slices.ContainsFunc(s.hidden, func(hidden string) bool { return isWithin(path, hidden) })
}

// canLocate is false for a path in an external git directory that the project no longer has.
func (s *scope) canLocate(path string) bool {
	return s.externalGit != nil || !isWithin(path, externalGitPath)
}

func (s *scope) locate(path string) location {
	if rest, isExternal := strings.CutPrefix(path, externalGitPath); isExternal && s.externalGit != nil {
		return location{s.externalGit, "." + rest}
	}
	return location{s.root, path}
}

func (s *scope) toAbsolutePath(path string) string {
	return s.locate(path).getAbsolutePath()
}

// walk visits everything below a directory, parents first. It enters a directory if visit returns true.
func (s *scope) walk(directory string, visit func(path string, isDirectory bool) (bool, error)) error {
	names, _ := s.locate(directory).listNames() // A command cannot list or empty it either.
	for _, name := range names {
		path := joinPath(directory, name)
		info := s.locate(path).stat()
		if info == nil || s.isHidden(path) {
			continue
		}
		shouldEnter, err := visit(path, info.IsDir())
		if err == nil && shouldEnter && info.IsDir() {
			err = s.walk(path, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func joinPath(directory, name string) string {
	if directory == "." {
		return name
	}
	return directory + "/" + name
}

// splitGitPath returns the .git directory that a path is or lies in.
func splitGitPath(path string) (dotGit string, isInGit bool) {
	index := strings.Index("/"+path+"/", "/.git/")
	if index < 0 {
		return "", false
	}
	return path[:index] + ".git", true
}

// IsInGit reports whether a recorded path is or lies in a .git directory.
func IsInGit(path string) bool {
	_, isInGit := splitGitPath(path)
	return isInGit
}

// getDisplayName names all of a .git directory as one.
func getDisplayName(path string) string {
	if dotGit, isInGit := splitGitPath(path); isInGit {
		return strings.TrimPrefix(dotGit, "/")
	}
	return path
}
