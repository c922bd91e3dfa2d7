package checkpoint

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"duscode/backend/checkpoint/textdiff"
)

// Content is a version of a file, with its bytes if they are at hand.
type Content struct {
	Version
	Data []byte
	// IsText is also true of a file that does not exist, which is empty.
	IsText bool
}

// NewContent describes bytes that a file or link could hold.
func NewContent(data []byte, mode fs.FileMode) Content {
	return Content{NewVersion(data, mode), data, textdiff.IsText(data)}
}

// WorkingTree reads a project's files as they are, and as they would be without some records.
// It reads each file once, is not safe for concurrent use, and must be closed.
type WorkingTree struct {
	project  *Project
	worktree string
	files    *overlay
	// joined has one chain for all records, and byRecord one after the other for each.
	joined, byRecord chains
}

// OpenWorkingTree takes records in the order of their writing, and a worktree or "" for the project.
func (p *Project) OpenWorkingTree(worktree string, records []*Record) (*WorkingTree, error) {
	scope, err := p.openScope(worktree)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	byRecord := chains{}
	for _, record := range records {
		entries = append(entries, record.Entries...)
		for path, chain := range buildChains(record.Entries) {
			if !IsInGit(path) && isWorthNaming(path, chain[0].Before, chain[len(chain)-1].After) {
				byRecord[path] = append(byRecord[path], chain...)
			}
		}
	}
	return &WorkingTree{p, worktree, newOverlay(p.store, scope, entries), buildChains(entries), byRecord}, nil
}

// Close releases the tree's directories.
func (t *WorkingTree) Close() error { return t.files.scope.close() }

// ListWrittenPaths returns, in order, the files that the records wrote, apart from git's own.
func (t *WorkingTree) ListWrittenPaths() []string { return slices.Sorted(maps.Keys(t.byRecord)) }

// GetVersion returns what is at a path now. A directory or a credential store counts as absent.
func (t *WorkingTree) GetVersion(path string) Version {
	if t.files.scope.isHidden(path) {
		return Version{}
	}
	return withoutDirectory(t.files.get(path))
}

func withoutDirectory(version Version) Version {
	if version.Mode.IsDir() {
		return Version{}
	}
	return version
}

// Read returns a version that a path has or had. A link's target counts as its text.
func (t *WorkingTree) Read(path string, version Version) Content {
	data, err := t.files.read(path, version, textdiff.MaxBytes)
	return Content{version, data, err == nil && textdiff.IsText(data)}
}

// Base is a file without the records' writes.
type Base struct {
	Version
	// IsEdited is set if someone else has changed the file too, and HasConflict if their lines cannot be told apart.
	IsEdited, HasConflict bool
	IsUncertain           bool
	// IsNew is set if the records created the file.
	IsNew bool
}

// ComputeBase takes the records' writes out of a file.
func (t *WorkingTree) ComputeBase(path string) Base {
	return t.computeBase(path, t.joined[path], func(reverted, _ Version) Version { return reverted })
}

// ComputeUncommittedBase takes out only those writes that the committed text does not have.
func (t *WorkingTree) ComputeUncommittedBase(path string, committed Content) Base {
	return t.computeBase(path, t.byRecord[path], func(reverted, current Version) Version {
		if current.Hash == committed.Hash {
			return current
		}
		oldContent, newContent := t.Read(path, reverted), t.Read(path, current)
		if !oldContent.IsText || !newContent.IsText || !committed.IsText || !committed.Exists() || !current.Exists() {
			return reverted
		}
		return t.files.addContent(textdiff.OmitShared(oldContent.Data, newContent.Data, committed.Data), current.Mode)
	})
}

func (t *WorkingTree) computeBase(path string, chain []Entry, adjust func(reverted, current Version) Version) Base {
	base := Base{Version: t.GetVersion(path), IsNew: len(chain) > 0 && !withoutDirectory(chain[0].Before).Exists()}
	joined := t.joined[path]
	base.IsEdited = len(joined) > 1 || len(joined) == 1 && withoutDirectory(joined[0].After) != base.Version
	for _, entry := range slices.Backward(chain) {
		entry.Before, entry.After = withoutDirectory(entry.Before), withoutDirectory(entry.After)
		if !entry.Before.Exists() && entry.After.isRegular() && base.isRegular() && base.Hash != entry.After.Hash {
			entry.Before = t.files.addContent(nil, entry.After.Mode) // What others have added to a new file stays.
		}
		reverted, hasConflict := t.files.revertEntry(entry, base.Version)
		if reverted = adjust(reverted, base.Version); reverted != base.Version {
			base.Version, base.HasConflict, base.IsUncertain = reverted, base.HasConflict || hasConflict, base.IsUncertain || entry.Uncertain
		}
	}
	return base
}

// PlanWrite plans to give a path some content. The plan is closed with the tree.
func (t *WorkingTree) PlanWrite(path string, content Content) *Plan {
	files := t.files.fork()
	if content.HasContent() && NewVersion(content.Data, 0).Hash == content.Hash {
		files.addContent(content.Data, content.Mode)
	}
	plan := &Plan{project: t.project, worktree: t.worktree, files: files}
	if files.canWrite(path, content.Version) && !files.scope.isHidden(path) {
		files.set(path, content.Version)
	} else {
		plan.Unsaved = []string{path}
	}
	plan.Conflicts = files.dropImpossible()
	plan.Restored = plan.listRestoredNames()
	return plan
}

// RecordRemoval saves all that is in the recorder's worktree and in some other paths, and then calls remove.
func (r *Recorder) RecordRemoval(ctx context.Context, otherPaths []string, remove func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var paths []string
	collect := func(path string, isDirectory bool) (bool, error) {
		if isDirectory && r.current.detector.isRebuildable(path) {
			r.exclude(path)
			return false, nil
		}
		paths = append(paths, path)
		return true, ctx.Err()
	}
	err := r.scope.walk(".", collect)
	for _, absolute := range otherPaths {
		if path, isInside := r.scope.toRecordedPath(absolute); isInside && err == nil {
			paths = append(paths, path)
			err = r.scope.walk(path, collect)
		}
	}
	if err != nil {
		return err
	}
	return r.recordOwnWrite(paths, remove)
}
