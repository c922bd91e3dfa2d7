package changeset

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"duscode/backend/checkpoint"
	"duscode/backend/checkpoint/textdiff"
	"duscode/backend/git"
	"duscode/backend/sandbox"
)

// Selection is a file to commit, as the user saw it.
type Selection struct {
	File File `json:"file"`
	// Hunks are the ids of the hunks to commit. With none, all of the file's changes are committed.
	Hunks []string `json:"hunks,omitempty"`
}

var (
	errOverlap   = errors.New("Dus's change overlaps one that you have not committed. Commit them together under Uncommitted.")
	errUntracked = errors.New("Git does not have this file of yours yet. Commit all of it under Uncommitted.")
)

// computeCommitContent returns HEAD's version of a file with the chosen hunks, and nothing else, applied.
func (r *Review) computeCommitContent(c change, hunkIDs []string) (checkpoint.Content, error) {
	old, target, diff, err := r.compare(c)
	if err != nil {
		return target, err
	}
	hunks := diff.Hunks()
	isSelected := func(hunk textdiff.Hunk) bool { return slices.Contains(hunkIDs, hunk.ID) }
	if len(hunkIDs) > 0 && !slices.ContainsFunc(hunks, isSelected) {
		return target, errors.New("the hunks that were ticked have changed. Tick them again")
	}
	if len(hunkIDs) > 0 && target.Exists() {
		target = checkpoint.NewContent(diff.Apply(func(index int) bool { return isSelected(hunks[index]) }), target.Mode)
	}
	if r.isUntrackedOriginal(c) {
		return target, errUntracked
	}
	if r.request.Scope != Session || !target.Exists() {
		return target, nil
	}
	committed, err := r.readBlob(c.Path, r.statuses[c.Path].Head)
	if err != nil || committed.Hash == old.Hash {
		return target, err
	}
	if !old.IsText || !target.IsText || !committed.IsText || !target.Mode.IsRegular() {
		return target, errOverlap
	}
	merged, hasConflict := textdiff.Merge(old.Data, target.Data, committed.Data)
	if hasConflict {
		return target, errOverlap
	}
	return checkpoint.NewContent(merged, target.Mode), nil
}

// commitScript builds the commit in an index of its own, so that the user's is untouched unless the commit succeeds.
// Git starts the editor after the hooks that can change that index, so the editor is where the tree is checked.
//
// Its arguments are a scratch directory, the expected HEAD, and then five for each file: its path from the top of
// the work tree, the mode and source file to commit, and the mode and source file to stage afterwards.
// The mode 0 removes the file, the source "=" stages what was committed, and the mode "-" leaves the index alone.
const commitScript = `set -e
scratch=$1 head=$2
shift 2
cd "$(git rev-parse --show-toplevel)"
for state in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD; do
	if test -e "$(git rev-parse --git-path $state)"; then echo 'A merge, cherry-pick or revert is in progress. Finish it in git first.'; exit 1; fi
done
index=$(git rev-parse --git-path index)
if test -e "$index.lock"; then echo "Another git command is running: $index.lock exists."; exit 1; fi
null=$(git hash-object --stdin </dev/null | sed 's/./0/g')
store() {
	case $1 in
	0) echo "$null" ;;
	120000) git hash-object -w --no-filters -- "$2" ;;
	*) git hash-object -w --path="$3" -- "$2" ;;
	esac
}
: >"$scratch/staged"
while test $# -gt 0; do
	id=$(store "$2" "$3" "$1")
	printf '%s %s\t%s\0' "$2" "$id" "$1" >>"$scratch/committed"
	if test "$4" != -; then
		test "$5" = = || id=$(store "$4" "$5" "$1")
		printf '%s %s\t%s\0' "$4" "$id" "$1" >>"$scratch/staged"
	fi
	shift 5
done
(
	test ! -e "$index" || cp -p "$index" "$scratch/index"
	export GIT_INDEX_FILE="$scratch/index"
	if test "$(git rev-parse -q --verify HEAD || true)" != "$head"; then echo 'Another commit was made meanwhile. Look at the changes again.'; exit 1; fi
	if test -n "$head"; then git read-tree --reset -i "$head"; else git read-tree --empty; fi
	git update-index -z --index-info <"$scratch/committed"
	DUSCODE_TREE=$(git write-tree)
	export DUSCODE_TREE
	GIT_EDITOR='test "$(git write-tree)" = "$DUSCODE_TREE" || { echo ` + hookChangedTreeMarker + `; exit 1; }; :' \
		git commit --edit --no-status --cleanup=whitespace -F "$scratch/message"
)
for attempt in 1 2 3 4 5; do
	git update-index -z --index-info <"$scratch/staged" && exit
	sleep 1
done
echo 'The index could not be updated. Run git reset to bring it up to date.'`

const hookChangedTreeMarker = "duscode-hook-changed-tree"

// CommitResult describes a new commit.
type CommitResult struct {
	// Summary is its short id and subject, and Output what git and its hooks printed.
	Summary, Output string
}

// Commit commits exactly the selected hunks. temporaryDirectory must be writable in box.
func (r *Review) Commit(box *sandbox.Box, temporaryDirectory, message string, selections []Selection) (CommitResult, error) {
	output, err := r.runCommit(box, temporaryDirectory, message, selections)
	if err != nil {
		return CommitResult{}, err
	}
	summary, err := r.repository.Text(r.ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%h %s", "HEAD", "--")
	return CommitResult{summary, output}, err
}

func (r *Review) runCommit(box *sandbox.Box, temporaryDirectory, message string, selections []Selection) (report string, err error) {
	if r.request.Scope == Branch || !r.IsRepository {
		return "", errors.New("only uncommitted changes in a git repository can be committed")
	}
	temporary, err := os.OpenRoot(temporaryDirectory) // Commands can put links there.
	if err != nil {
		return "", err
	}
	defer temporary.Close()
	scratch := scratchDirectory{root: temporary, name: "commit-" + rand.Text()}
	defer temporary.RemoveAll(scratch.name) //nolint:errcheck // The whole directory goes with the session.
	if err := temporary.Mkdir(scratch.name, 0o700); err != nil {
		return "", err
	}
	if err := temporary.WriteFile(filepath.Join(scratch.name, "message"), []byte(message), 0o600); err != nil {
		return "", err
	}

	arguments := []string{filepath.Join(temporaryDirectory, scratch.name), r.location.Head}
	for _, selection := range selections {
		fileArguments, err := r.prepareFile(&scratch, selection)
		if err != nil {
			return "", fmt.Errorf("nothing was committed. %s: %w", selection.File.Path, err)
		}
		arguments = append(arguments, fileArguments...)
	}
	// The commit is the user's, so no undo takes it back.
	report, succeeded, err := runScript(r.ctx, box, sandbox.Command{Unrecorded: true}, commitScript, arguments...)
	switch {
	case err != nil:
		return "", err
	case strings.Contains(report, hookChangedTreeMarker):
		return "", errors.New("nothing was committed, since a git hook changed what the commit would hold. Review its changes under Uncommitted, and commit again")
	case !succeeded:
		return "", fmt.Errorf("nothing was committed. %s", report)
	}
	return report, nil
}

// scratchDirectory holds the contents that commitScript stores.
type scratchDirectory struct {
	root      *os.Root
	name      string
	fileCount int
}

// write returns the absolute path of a new file with some data.
func (s *scratchDirectory) write(data []byte) (string, error) {
	s.fileCount++
	name := filepath.Join(s.name, strconv.Itoa(s.fileCount))
	return filepath.Join(s.root.Name(), name), s.root.WriteFile(name, data, 0o600)
}

// prepareFile returns commitScript's five arguments for a file.
func (r *Review) prepareFile(scratch *scratchDirectory, selection Selection) ([]string, error) {
	c, err := r.findChange(selection.File)
	if err != nil {
		return nil, err
	}
	status := r.statuses[c.Path]
	if c.Ignored || status.IsUnmerged {
		return nil, errors.New("git ignores it, or it has a merge conflict")
	}
	content, err := r.computeCommitContent(c, selection.Hunks)
	if err != nil {
		return nil, err
	}
	mode, source := r.chooseMode(c, content), filepath.Join(string(r.repository), c.Path)
	if content.IsText {
		if source, err = scratch.write(content.Data); err != nil {
			return nil, err
		}
	}
	arguments := []string{r.location.Prefix + c.Path, mode, source}
	if status.Index == status.Head {
		return append(arguments, mode, "="), nil
	}

	// What the user has staged stays staged, on top of the commit.
	committed, committedErr := r.readBlob(c.Path, status.Head)
	staged, stagedErr := r.readBlob(c.Path, status.Index)
	if err := errors.Join(committedErr, stagedErr); err != nil {
		return nil, err
	}
	if staged.Hash == content.Hash || content.Hash == c.current.Hash {
		return append(arguments, mode, "="), nil
	}
	merged, hasConflict := textdiff.Merge(committed.Data, content.Data, staged.Data)
	if hasConflict || !staged.Exists() || !staged.IsText || !committed.IsText {
		return append(arguments, "-", "="), nil
	}
	source, err = scratch.write(merged)
	return append(arguments, status.Index.Mode, source), err
}

// chooseMode keeps HEAD's mode unless the diff includes a change of it.
func (r *Review) chooseMode(c change, content checkpoint.Content) string {
	status := r.statuses[c.Path]
	switch {
	case !content.Exists():
		return "0"
	case content.Mode&fs.ModeSymlink != 0:
		return git.LinkMode
	}
	if old, err := c.readOld(); err == nil && old.Mode == content.Mode && status.Head.Mode != "" {
		return status.Head.Mode
	}
	switch {
	case status.WorkTreeMode != "": // It follows core.fileMode.
		return status.WorkTreeMode
	case content.Mode&0o100 != 0:
		return git.ExecutableMode
	}
	return git.RegularMode
}
