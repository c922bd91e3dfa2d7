package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// AddWorktree checks HEAD out in a new folder on a new branch, and returns the project's place in it.
func (r Repository) AddWorktree(ctx context.Context, folder, branch string) (string, error) {
	prefix, err := r.Text(ctx, "rev-parse", "--show-prefix", "--verify", "HEAD")
	if err != nil {
		return "", errors.New("a worktree needs a git repository with at least one commit")
	}
	if _, err = r.Text(ctx, "worktree", "add", "--no-checkout", "-b", branch, folder, "HEAD"); err == nil {
		_, err = Repository(folder).Unfiltered(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
	}
	prefix, _, _ = strings.Cut(prefix, "\n")
	return filepath.Join(folder, prefix), err
}

// RepairWorktree reconnects a linked worktree, given by any directory in it, after the repository has moved.
func (r Repository) RepairWorktree(ctx context.Context, directory string) error {
	for ; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if _, err := os.Lstat(filepath.Join(directory, ".git")); err == nil {
			_, err := r.Text(ctx, "worktree", "repair", directory)
			return err
		}
	}
	return errors.New("it is in no worktree")
}
