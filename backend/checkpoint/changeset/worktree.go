package changeset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"duscode/backend/checkpoint"
	"duscode/backend/git"
	"duscode/backend/sandbox"
)

// Worktree is a session's own checkout of a project.
type Worktree struct {
	// Directory is the project's place in the worktree, and Project the user's own checkout.
	Directory, Project string
}

// WorktreeStatus says what merging a worktree would do.
type WorktreeStatus struct {
	// Exists is false once the worktree has been discarded, and then nothing else is set.
	Exists bool   `json:"exists"`
	Branch string `json:"branch"`
	// Head is the commit that would be merged.
	Head string `json:"head"`
	// Target is the branch of the user's checkout, or "" if that is on none.
	Target string `json:"target"`
	// Commits are the subjects of those that Target lacks, the oldest first.
	Commits          []string `json:"commits"`
	UncommittedCount int      `json:"uncommittedCount"`
	// ProtectedDiff shows what the merge would change in files that make code run later.
	ProtectedDiff string `json:"protectedDiff"`
}

// GetStatus takes a function that says whether a path in the user's checkout is protected.
func (w Worktree) GetStatus(ctx context.Context, isProtected func(path string) bool) (WorktreeStatus, error) {
	status := WorktreeStatus{Commits: []string{}}
	if _, err := os.Stat(w.Directory); err != nil {
		return status, nil //nolint:nilerr // That is what Exists says.
	}
	repository, project := git.Repository(w.Directory), git.Repository(w.Project)
	location, err := repository.Locate(ctx)
	if err != nil {
		return status, err
	}
	projectLocation, err := project.Locate(ctx)
	if err != nil {
		return status, err
	}
	status.Exists, status.Head = true, location.Head
	status.Branch, _ = repository.Branch(ctx)
	status.Target, _ = project.Branch(ctx)
	uncommitted, err := repository.GetStatus(ctx, location, nil)
	if err != nil {
		return status, err
	}
	status.UncommittedCount = len(uncommitted)
	subjects, err := repository.Text(ctx, "rev-list", "--reverse", "--no-commit-header", "--format=%s", location.Head, "--not", projectLocation.Head, "--")
	if err != nil || subjects == "" {
		return status, err
	}
	status.Commits = strings.Split(subjects, "\n")
	status.ProtectedDiff, err = describeProtectedChanges(ctx, repository, projectLocation.Head, location.Head, isProtected)
	return status, err
}

func describeProtectedChanges(ctx context.Context, repository git.Repository, target, head string, isProtected func(string) bool) (string, error) {
	base, err := repository.Text(ctx, "merge-base", target, head)
	if err != nil {
		return "", err
	}
	oldBlobs, oldErr := repository.ListDifferences(ctx, base, head)
	newBlobs, newErr := repository.ListDifferences(ctx, head, base)
	var diff strings.Builder
	for _, path := range slices.Sorted(maps.Keys(oldBlobs)) {
		if !isProtected(path) {
			continue
		}
		var texts [2]string
		for i, blob := range []git.Blob{oldBlobs[path], newBlobs[path]} {
			if blob.ID != "" {
				content, err := repository.Bytes(ctx, "", "cat-file", "blob", blob.ID)
				if err != nil {
					return "", err
				}
				texts[i] = string(content)
			}
		}
		name := fmt.Sprintf("%q", path)
		fmt.Fprintf(&diff, "%s: mode %q to %q\n%s", name, oldBlobs[path].Mode, newBlobs[path].Mode, udiff.Unified(name, name, texts[0], texts[1]))
	}
	return diff.String(), errors.Join(oldErr, newErr)
}

// mergeScript runs no hook, since one could run what the branch brings while protected files are writable.
const mergeScript = `git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"; }
if test -e "$(git rev-parse --git-path MERGE_HEAD)"; then echo 'Another merge is in progress there.'; exit 1; fi
git merge --no-edit --no-autostash --no-overwrite-ignore -m "$2" "$1" && exit
test ! -e "$(git rev-parse --git-path MERGE_HEAD)" || git merge --abort
exit 1`

// Merge merges the commit that status describes into the user's checkout, which box works in. It leaves that as it was on a conflict.
func (w Worktree) Merge(ctx context.Context, box *sandbox.Box, status WorktreeStatus) error {
	switch {
	case status.Target == "":
		return errors.New("your checkout is on no branch. Switch to the one to merge into")
	case len(status.Commits) == 0:
		return fmt.Errorf("%s has every commit of this worktree. Commit its changes first", status.Target)
	}
	command := sandbox.Command{AllowProtected: status.ProtectedDiff != ""}
	output, succeeded, err := runScript(ctx, box, command, mergeScript, status.Head, fmt.Sprintf("Merge branch '%s'", status.Branch))
	if err != nil || succeeded {
		return err
	}
	var conflicts []string
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "CONFLICT") {
			conflicts = append(conflicts, line)
		}
	}
	if len(conflicts) > 0 {
		return fmt.Errorf("nothing was merged. Ask Dus to merge %s into its branch and resolve this first:\n%s", status.Target, strings.Join(conflicts, ""))
	}
	return fmt.Errorf("nothing was merged. %s", output)
}

// Discard removes the worktree and the branch that it was created with, and records that under header.
func (w Worktree) Discard(ctx context.Context, checkpoints *checkpoint.Project, branch string, header checkpoint.Header) error {
	paths, err := git.Repository(w.Directory).Text(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	directories := strings.Split(paths, "\n")
	if err != nil || len(directories) != 3 || directories[1] == directories[2] {
		return errors.Join(fmt.Errorf("%s is not a linked git worktree", w.Directory), err)
	}
	top, gitDirectory, common := filepath.Clean(directories[0]), filepath.Clean(directories[1]), filepath.Clean(directories[2])
	project, ref := git.Repository(w.Project), "refs/heads/"+branch
	packFiles, err := packUnmergedObjects(ctx, git.Repository(w.Directory), common)
	if err != nil {
		return err
	}
	recorder, err := checkpoints.NewRecorder(top)
	if err != nil {
		return err
	}
	defer recorder.Close()
	recorder.Begin(header, checkpoint.Listener{})
	others := []string{gitDirectory, filepath.Join(common, ref), filepath.Join(common, "logs", ref), filepath.Join(common, "packed-refs")}
	return recorder.RecordRemoval(ctx, append(others, packFiles...), func() error {
		if _, err := project.Text(ctx, "worktree", "remove", "--force", top); err != nil {
			return err
		}
		for _, file := range packFiles {
			_ = os.Remove(file) // Git's own cleanup removes one that stays.
		}
		_, _ = project.Text(ctx, "branch", "-D", branch) // It stays if the user has checked it out, or is gone already.
		return nil
	})
}

// packUnmergedObjects copies the commits that only the worktree has into a pack, and returns its files.
// Their removal is recorded, so the commits can be restored after git has pruned them.
func packUnmergedObjects(ctx context.Context, worktree git.Repository, common string) (files []string, err error) {
	directory := filepath.Join(common, "objects", "pack")
	existing, _ := os.ReadDir(directory)
	target, err := git.Repository(common).Text(ctx, "--git-dir=.", "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	name, err := worktree.Bytes(ctx, "HEAD\n^"+target+"\n", "pack-objects", "--revs", "--non-empty", "-q", filepath.Join(directory, "pack"))
	prefix := "pack-" + strings.TrimSpace(string(name)) + "."
	isPackFile := func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), prefix) }
	if err != nil || slices.ContainsFunc(existing, isPackFile) { // One that was there before may be the only copy.
		return nil, err
	}
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		if isPackFile(entry) {
			files = append(files, filepath.Join(directory, entry.Name()))
		}
	}
	return files, err
}
