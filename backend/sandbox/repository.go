package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// repository is the git repository around a project that is a subfolder, a
// linked worktree or a submodule.
type repository struct {
	// workTree stays read-only beyond the project.
	workTree string
	// gitDir must be writable for git commit to work.
	gitDir string
}

// FindExternalGitDir returns the git directory outside a project that its commands can write to, or "".
func FindExternalGitDir(project string) string {
	home, _ := os.UserHomeDir()
	return findRepository(project, realPath(home)).gitDir
}

// findRepository reads git's files and does not run git, which would obey the
// repository's own settings. One that holds the whole home folder keeps dotfiles, and is not the project's.
func findRepository(project, home string) repository {
	for folder := project; !within(home, folder); folder = filepath.Dir(folder) {
		dotGit := filepath.Join(folder, ".git")
		if info, err := os.Lstat(dotGit); err == nil {
			gitDir := dotGit
			if !info.IsDir() {
				gitDir = linkedGitDir(dotGit)
			}
			if gitDir == "" || within(gitDir, project) {
				return repository{}
			}
			return repository{workTree: folder, gitDir: gitDir}
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	return repository{}
}

// linkedGitDir follows a .git file. A downloaded project could name any
// repository there, so the repository has to name the project in return.
func linkedGitDir(dotGit string) string {
	gitDir := pathInFile(dotGit, "gitdir:")
	if gitDir == "" {
		return ""
	}
	if worktrees := filepath.Dir(gitDir); filepath.Base(worktrees) == "worktrees" &&
		pathInFile(filepath.Join(gitDir, "gitdir"), "") == dotGit {
		return filepath.Dir(worktrees)
	}
	if pathInFile(filepath.Join(gitDir, "config"), "worktree =") == filepath.Dir(dotGit) {
		return gitDir
	}
	return ""
}

// pathInFile returns the path on the file's first line that starts with prefix.
func pathInFile(name, prefix string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	for line := range strings.Lines(string(content)) {
		if path, found := strings.CutPrefix(strings.TrimSpace(line), prefix); found {
			if path = strings.TrimSpace(path); !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(name), path)
			}
			return realPath(path)
		}
	}
	return ""
}
