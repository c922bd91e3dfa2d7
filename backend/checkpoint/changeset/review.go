// Package changeset lists a project's changes as hunks, commits chosen ones, and merges or discards a session's worktree.
//
// It reads git outside the sandbox, in a way that runs nothing that a repository configures, and writes to git
// inside it, where hooks and filters are confined. A Review is not safe for concurrent use.
package changeset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"duscode/backend/checkpoint"
	"duscode/backend/checkpoint/textdiff"
	"duscode/backend/git"
)

// MaxFiles is the most files that a review lists.
const MaxFiles = 2_000

// Scope says which changes a review shows.
type Scope string

// The scopes.
const (
	// Session is what a session wrote and git's HEAD does not have yet.
	Session Scope = "session"
	// Uncommitted is every difference from HEAD.
	Uncommitted Scope = "uncommitted"
	// Branch is every difference from where the branch left its base.
	Branch Scope = "branch"
)

// Request says what to review.
type Request struct {
	Scope   Scope
	Project *checkpoint.Project
	// Directory is the project's path, and Worktree the session's own copy of it, if it has one.
	Directory, Worktree string
	// Records are the session's, in the order of their writing.
	Records []*checkpoint.Record
	// Paths, if set, spares looking at other files.
	Paths []string
}

// File is a changed file.
type File struct {
	Path   string `json:"path"`
	Status string `json:"status" ts_type:"'added' | 'changed' | 'deleted'"`
	// Version identifies the diff. An action on a file whose diff has changed since is refused.
	Version string `json:"version"`
	// Edited is set if someone else has changed the file too, and Mixed if the diff includes lines of theirs.
	Edited bool `json:"edited,omitempty"`
	Mixed  bool `json:"mixed,omitempty"`
	// Uncertain is set if someone else may have made the change.
	Uncertain bool `json:"uncertain,omitempty"`
	// Ignored is set if git ignores the file, or never had it.
	Ignored bool `json:"ignored,omitempty"`
	// CommitBlocker says why a file that git does not ignore cannot be committed from this scope.
	CommitBlocker string `json:"commitBlocker,omitempty"`
	// Kept is set by the caller if the user has accepted the file.
	Kept bool `json:"kept,omitempty"`
}

// Review is the changes of one scope at one moment. The caller must close it.
type Review struct {
	// IsRepository is false if the project is not under git.
	IsRepository bool
	// BaseBranch is set for the scope Branch.
	BaseBranch string

	ctx        context.Context
	request    Request
	tree       *checkpoint.WorkingTree
	repository git.Repository
	location   git.Location
	statuses   map[string]git.FileStatus
	paths      []string
	// oldBlobs are what the scopes Uncommitted and Branch compare with.
	oldBlobs map[string]git.Blob
	// tracked and committedSince serve the scope Session.
	tracked, committedSince map[string]bool
	trialMergeCount         int
}

// Open reads git's status.
func Open(ctx context.Context, request Request) (*Review, error) {
	tree, err := request.Project.OpenWorkingTree(request.Worktree, request.Records)
	if err != nil {
		return nil, err
	}
	r := &Review{ctx: ctx, request: request, tree: tree, repository: git.Repository(cmp.Or(request.Worktree, request.Directory))}
	r.location, err = r.repository.Locate(ctx)
	r.IsRepository = err == nil
	switch request.Scope {
	case Session:
		err = r.loadSession()
	case Uncommitted, Branch:
		err = r.loadGitScope()
	default:
		err = fmt.Errorf("%q is not a scope: use session, uncommitted or branch", request.Scope)
	}
	if err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	return r, nil
}

// Close releases the project's directory.
func (r *Review) Close() error { return r.tree.Close() }

func (r *Review) loadSession() (err error) {
	r.paths = r.tree.ListWrittenPaths()
	if r.request.Paths != nil {
		r.paths = slices.DeleteFunc(r.paths, func(path string) bool { return !slices.Contains(r.request.Paths, path) })
	}
	if !r.IsRepository || len(r.paths) == 0 {
		return nil
	}
	if r.statuses, err = r.repository.GetStatus(r.ctx, r.location, r.paths); err != nil {
		return err
	}
	if r.tracked, err = r.repository.ListTracked(r.ctx, r.paths); err != nil || r.location.Head == "" {
		return err
	}
	r.committedSince, err = r.repository.ListCommittedSince(r.ctx, time.UnixMilli(r.request.Records[0].Time))
	return err
}

func (r *Review) loadGitScope() (err error) {
	if !r.IsRepository {
		return errors.New("this project is not in a git repository")
	}
	if r.statuses, err = r.repository.GetStatus(r.ctx, r.location, r.request.Paths); err != nil {
		return err
	}
	r.oldBlobs = map[string]git.Blob{}
	for path, status := range r.statuses {
		r.oldBlobs[path] = status.Head
	}
	if r.request.Scope == Branch {
		committed, err := r.listBranchDifferences()
		if err != nil {
			return err
		}
		maps.Copy(r.oldBlobs, committed)
	}
	r.paths = slices.Sorted(maps.Keys(r.oldBlobs))
	return nil
}

func (r *Review) listBranchDifferences() (map[string]git.Blob, error) {
	if r.request.Worktree != "" {
		r.BaseBranch, _ = git.Repository(r.request.Directory).Branch(r.ctx)
	}
	if r.BaseBranch == "" {
		r.BaseBranch = r.repository.FindBaseBranch(r.ctx)
	}
	if r.BaseBranch == "" || r.location.Head == "" {
		return nil, errors.New("there is no base branch to compare with: this is the main branch, and it has no upstream")
	}
	base, err := r.repository.Text(r.ctx, "merge-base", "--end-of-options", r.BaseBranch, r.location.Head)
	if err != nil {
		return nil, fmt.Errorf("this branch has no commit in common with %s", r.BaseBranch)
	}
	return r.repository.ListDifferences(r.ctx, base, r.location.Head)
}

// ListFiles returns up to MaxFiles, with the uncertain and then the ignored ones last. isComplete is false if there may be more.
func (r *Review) ListFiles() (files []File, isComplete bool) {
	isIgnored := func(path string) bool {
		_, hasStatus := r.statuses[path]
		return r.request.Scope == Session && !hasStatus
	}
	paths := slices.Clone(r.paths)
	slices.SortStableFunc(paths, func(a, b string) int { return compareBools(isIgnored(a), isIgnored(b)) })
	files, isComplete = []File{}, true
	for _, path := range paths {
		if isComplete = len(files) < MaxFiles; !isComplete {
			break
		}
		if change, isChanged := r.describe(path); isChanged {
			files = append(files, change.File)
		}
	}
	slices.SortStableFunc(files, func(a, b File) int {
		return cmp.Or(compareBools(a.Ignored, b.Ignored), compareBools(a.Uncertain, b.Uncertain))
	})
	return files, isComplete
}

// compareBools orders false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// change is a file with the two versions that its diff compares.
type change struct {
	File
	current checkpoint.Version
	readOld func() (checkpoint.Content, error)
	// isNew is set if the session created the file.
	isNew bool
}

func (r *Review) describe(path string) (c change, isChanged bool) {
	c = change{Path: path, current: r.tree.GetVersion(path)}
	var oldID any
	var oldExists bool
	if r.request.Scope == Session {
		base, isUncommitted := r.computeBase(path, &c)
		if !isUncommitted || base.Version == c.current {
			return c, false
		}
		oldID, oldExists = base.Version, base.Exists() && !base.IsNew
	} else {
		blob := r.oldBlobs[path]
		oldID, oldExists = blob, blob.ID != ""
		c.readOld = func() (checkpoint.Content, error) { return r.readBlob(path, blob) }
	}
	c.Version = fmt.Sprint(oldID, c.current)
	switch {
	case !oldExists && !c.current.Exists():
		return c, false
	case !c.current.Exists():
		c.Status = "deleted"
	case !oldExists:
		c.Status = "added"
	default:
		c.Status = "changed"
	}
	if r.statuses[path].IsUnmerged {
		c.CommitBlocker = "It has a merge conflict."
	} else if r.mayOverlapOtherChanges(c) {
		if _, err := r.computeCommitContent(c, nil); err != nil {
			c.CommitBlocker = err.Error()
		}
	}
	return c, true
}

// computeBase fills in what the scope Session knows about a file. isUncommitted is false if git has it as it is.
func (r *Review) computeBase(path string, c *change) (base checkpoint.Base, isUncommitted bool) {
	status, hasStatus := r.statuses[path]
	if r.IsRepository && !hasStatus && (r.tracked[path] || r.committedSince[path] && !c.current.Exists()) {
		return base, false
	}
	base = r.tree.ComputeBase(path)
	if r.committedSince[path] && hasStatus && !status.Head.HasContent(r.tree.Read(path, base.Version).Data) {
		if committed, err := r.readBlob(path, status.Head); err == nil && committed.Hash != base.Hash {
			base = r.tree.ComputeUncommittedBase(path, committed)
			base.IsNew = base.IsNew && !committed.Exists()
		}
	}
	c.Edited, c.Mixed, c.Uncertain, c.Ignored = base.IsEdited, base.HasConflict, base.IsUncertain, r.IsRepository && !hasStatus
	c.isNew = base.IsNew
	c.readOld = func() (checkpoint.Content, error) { return r.tree.Read(path, base.Version), nil }
	return base, true
}

// maxTrialMerges bounds the git processes of one listing. A commit checks the remaining files.
const maxTrialMerges = 50

// mayOverlapOtherChanges reports whether a file has uncommitted changes besides the session's.
func (r *Review) mayOverlapOtherChanges(c change) bool {
	if r.request.Scope != Session || !r.IsRepository || c.Ignored {
		return false
	}
	old, err := c.readOld()
	if err != nil || !old.Exists() || r.statuses[c.Path].Head.HasContent(old.Data) {
		return false
	}
	r.trialMergeCount++
	return r.trialMergeCount <= maxTrialMerges
}

// isUntrackedOriginal is true of a file that the user has not added to git, and the session has changed.
func (r *Review) isUntrackedOriginal(c change) bool {
	status, hasStatus := r.statuses[c.Path]
	return r.request.Scope == Session && hasStatus && status.Head.ID == "" && !c.isNew
}

func (r *Review) readBlob(path string, blob git.Blob) (checkpoint.Content, error) {
	if blob.ID == "" {
		return checkpoint.Content{IsText: true}, nil
	}
	data, err := r.repository.ReadAsCheckedOut(r.ctx, r.location, path, blob)
	mode := fs.FileMode(0o644)
	if current := r.tree.GetVersion(path); current.Exists() && current.Mode.IsRegular() {
		mode = current.Mode &^ 0o111
	}
	switch blob.Mode {
	case git.LinkMode:
		mode = fs.ModeSymlink | fs.ModePerm
	case git.ExecutableMode:
		mode |= mode & 0o444 >> 2
	}
	return checkpoint.NewContent(data, mode), err
}

// findChange fails unless the file is as the user saw it.
func (r *Review) findChange(file File) (change, error) {
	if _, isListed := slices.BinarySearch(r.paths, file.Path); isListed {
		if c, isChanged := r.describe(file.Path); isChanged && c.Version == file.Version {
			return c, nil
		}
	}
	return change{}, fmt.Errorf("%s has changed meanwhile, so nothing was done. Look at it again", file.Path)
}

// compare returns an empty diff for what is not text.
func (r *Review) compare(c change) (old, current checkpoint.Content, diff textdiff.Diff, err error) {
	old, err = c.readOld()
	current = r.tree.Read(c.Path, c.current)
	if err == nil && old.IsText && current.IsText {
		diff = textdiff.Compare(old.Data, current.Data)
	}
	return old, current, diff, err
}

// GetVersion returns what a path holds now.
func (r *Review) GetVersion(path string) checkpoint.Version { return r.tree.GetVersion(path) }

// ListHunks returns none for a file that is not text, or is too large.
func (r *Review) ListHunks(file File) ([]textdiff.Hunk, error) {
	c, err := r.findChange(file)
	if err != nil {
		return nil, err
	}
	_, _, diff, err := r.compare(c)
	return diff.Hunks(), err
}

// PlanRevert plans to take one hunk, or with "" all changes, out of a file. The plan is closed with the review.
func (r *Review) PlanRevert(file File, hunkID string) (*checkpoint.Plan, error) {
	c, err := r.findChange(file)
	if err != nil {
		return nil, err
	}
	target, current, diff, err := r.compare(c)
	if err != nil {
		return nil, err
	}
	hunks := diff.Hunks()
	if hunkID != "" && !slices.ContainsFunc(hunks, func(hunk textdiff.Hunk) bool { return hunk.ID == hunkID }) {
		return nil, fmt.Errorf("%s has no hunk %q", file.Path, hunkID)
	}
	if hunkID != "" && len(hunks) > 1 {
		target = checkpoint.NewContent(diff.Apply(func(index int) bool { return hunks[index].ID != hunkID }), current.Mode)
	}
	if c.isNew && c.Mixed && len(target.Data) == 0 {
		target = checkpoint.Content{}
	}
	return r.tree.PlanWrite(file.Path, target), nil
}
