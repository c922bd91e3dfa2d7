package checkpoint

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"duscode/backend/checkpoint/textdiff"
)

// Selection names what the user wants reverted although it conflicts with a later edit or its author is uncertain.
type Selection struct {
	All   bool     `json:"all,omitempty"`
	Names []string `json:"names,omitempty"`
}

func (s Selection) includes(path string) bool {
	return s.All || slices.Contains(s.Names, getDisplayName(path))
}

// Outcome says what reverting does. It names files, and all of a .git directory as one.
type Outcome struct {
	Restored []string `json:"restored"`
	// Conflicts are left alone, since someone has changed the same lines or the whole file since.
	Conflicts []string `json:"conflicts"`
	// Uncertain are left alone, since someone else may have made the change.
	Uncertain []string `json:"uncertain"`
	// Unsaved are left alone, since their old or their present content is not in the store.
	Unsaved []string `json:"unsaved"`
	// KeptRefs are git refs that someone has moved or checked out since.
	KeptRefs []string `json:"keptRefs"`
	// Excluded are rebuildable directories that were written to.
	Excluded []string `json:"excluded"`
}

// Plan is the changes that revert some records. The caller must close it.
type Plan struct {
	Outcome
	// IsFinal makes the records count as reverted although conflicting or uncertain files are left.
	IsFinal bool

	project  *Project
	worktree string
	files    *overlay
}

// planner reverts entries in an overlay.
type planner struct {
	ctx       context.Context
	files     *overlay
	selection Selection
	// beganAt is when the first record did.
	beganAt                      time.Time
	conflicts, unsaved, keptRefs []string
}

// NewPlan plans to revert records, which are of one directory and in the order of their writing.
func (p *Project) NewPlan(ctx context.Context, records []*Record, selection Selection) (*Plan, error) {
	worktree := ""
	if len(records) > 0 {
		worktree = records[0].Worktree
	}
	scope, err := p.openScope(worktree)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	var excluded []string
	beganAt := time.Now()
	for _, record := range slices.Backward(records) {
		entries, excluded, beganAt = slices.Concat(record.Entries, entries), append(excluded, record.Excluded...), time.UnixMilli(record.Time)
	}
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return !scope.canLocate(entry.Path) || scope.isHidden(entry.Path) })
	selected := slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return entry.Uncertain && !selection.includes(entry.Path) })

	result := &planner{ctx: ctx, files: newOverlay(p.store, scope, entries), selection: selection, beganAt: beganAt}
	result.revert(selected)
	plan := &Plan{project: p, worktree: worktree, files: result.files}
	plan.Outcome = Outcome{
		Restored: plan.listRestoredNames(), Conflicts: toDisplayNames(result.conflicts), Unsaved: toDisplayNames(result.unsaved),
		KeptRefs: toDisplayNames(result.keptRefs), Excluded: toDisplayNames(excluded), Uncertain: []string{},
	}
	if len(selected) < len(entries) {
		plan.Uncertain = result.listUncertain(entries)
	}
	if err := ctx.Err(); err != nil {
		return nil, errors.Join(err, plan.Close())
	}
	return plan, nil
}

// Close releases the plan's directories.
func (p *Plan) Close() error { return p.files.scope.close() }

// listUncertain names the paths that would end differently if the uncertain entries were reverted too.
func (p *planner) listUncertain(entries []Entry) []string {
	complete := &planner{ctx: p.ctx, files: p.files.fork(), selection: Selection{All: true}, beganAt: p.beganAt}
	complete.revert(entries)
	var paths []string
	for _, entry := range entries {
		current, target := p.files.get(entry.Path), complete.files.get(entry.Path)
		if entry.Uncertain && current != target && isWorthNaming(entry.Path, current, target) {
			paths = append(paths, entry.Path)
		}
	}
	return toDisplayNames(paths)
}

// isWorthNaming is false for a directory, whose files say more, and for a git object, which nobody sees.
func isWorthNaming(path string, a, b Version) bool {
	isFile := a.Exists() && !a.Mode.IsDir() || b.Exists() && !b.Mode.IsDir()
	return isFile && !isGitObject(path)
}

func (p *Plan) listRestoredNames() []string {
	var files, directories []string
	for path, target := range p.files.planned {
		if isWorthNaming(path, p.files.readDisk(path).version, target) {
			files = append(files, path)
		} else if !IsInGit(path) {
			directories = append(directories, path)
		}
	}
	if len(files) == 0 {
		return toDisplayNames(directories)
	}
	return toDisplayNames(files)
}

// toDisplayNames returns a sorted list that is never nil.
func toDisplayNames(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = getDisplayName(path)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// chains holds each path's entries in order. Those that follow each other with no other change between them are joined.
type chains map[string][]Entry

func buildChains(entries []Entry) chains {
	byPath := chains{}
	for _, entry := range entries {
		chain := byPath[entry.Path]
		if last := len(chain) - 1; last >= 0 && chain[last].After == entry.Before {
			entry.Before, entry.Uncertain = chain[last].Before, entry.Uncertain || chain[last].Uncertain
			chain = chain[:last]
		}
		if entry.Before != entry.After || entry.After.Hash == unreadableHash {
			chain = append(chain, entry)
		}
		if byPath[entry.Path] = chain; len(chain) == 0 {
			delete(byPath, entry.Path)
		}
	}
	return byPath
}

func (p *planner) revert(entries []Entry) {
	gitChains := chains{}
	byPath := buildChains(entries)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		chain := byPath[path]
		dotGit, isInGit := splitGitPath(path)
		isGitPointerFile := path == dotGit && !chain[0].Before.Mode.IsDir() && !chain[0].After.Mode.IsDir()
		if isInGit && !isGitPointerFile {
			gitChains[path] = chain
		} else if p.ctx.Err() == nil {
			p.revertFile(path, chain)
		}
	}
	p.keepMovedFiles(byPath)
	p.revertGit(gitChains)
	p.conflicts = append(p.conflicts, p.files.dropImpossible()...)
}

// keepMovedFiles leaves a file that has the old content of a path that cannot be put back, since it may be the only copy.
func (p *planner) keepMovedFiles(byPath chains) {
	stranded := map[string]bool{}
	for _, path := range p.conflicts {
		if before := byPath[path][0].Before; before.HasContent() && before.Hash != NewVersion(nil, 0).Hash {
			stranded[before.Hash] = true
		}
	}
	p.turnIntoConflicts(func(path string) bool { return stranded[p.files.readDisk(path).version.Hash] })
}

// turnIntoConflicts leaves the matching files, apart from git's own, for the user to decide.
func (p *planner) turnIntoConflicts(matches func(path string) bool) {
	for path, target := range p.files.planned {
		if !IsInGit(path) && isWorthNaming(path, p.files.readDisk(path).version, target) && matches(path) && !p.selection.includes(path) {
			delete(p.files.planned, path)
			p.conflicts = append(p.conflicts, path)
		}
	}
}

// revertFile reverts all of a path's entries or none.
func (p *planner) revertFile(path string, chain []Entry) {
	target, hasConflict := p.files.revertChain(path, chain)
	switch {
	case hasConflict && !p.selection.includes(path):
		p.conflicts = append(p.conflicts, path)
	case !p.files.canWrite(path, target):
		p.unsaved = append(p.unsaved, path)
	default:
		p.files.set(path, target)
	}
}

// revertChain returns what a path holds without some entries. Where they conflict with other changes, it returns the old lines or file.
func (o *overlay) revertChain(path string, chain []Entry) (target Version, hasConflict bool) {
	target = o.get(path)
	for _, entry := range slices.Backward(chain) {
		var entryConflicts bool
		target, entryConflicts = o.revertEntry(entry, target)
		hasConflict = hasConflict || entryConflicts
	}
	return target, hasConflict
}

func (o *overlay) revertEntry(entry Entry, current Version) (target Version, hasConflict bool) {
	before, after := entry.Before, entry.After
	isSameType := before.Exists() && current.Exists() && before.Mode.Type() == current.Mode.Type()
	mode := before.Mode
	if isSameType && current.Mode != after.Mode { // Someone else has set the mode.
		mode = current.Mode
	}
	switch {
	case current == after && after.Hash == unreadableHash:
		return before, computeStamp(o.readDisk(entry.Path).info) != entry.afterStamp
	case current.Hash == before.Hash, current.Hash == after.Hash && current.Mode.Type() == after.Mode.Type():
		return Version{before.Hash, mode}, false
	case before.Hash == after.Hash && (isSameType || !current.Exists()): // Only the mode was changed.
		if !current.Exists() {
			return current, false
		}
		return Version{current.Hash, mode}, false
	case !before.isRegular() || !after.isRegular() || !current.isRegular():
		return before, true
	}
	beforeText, isBeforeText := o.readText(entry.Path, before)
	afterText, isAfterText := o.readText(entry.Path, after)
	currentText, isCurrentText := o.readText(entry.Path, current)
	if !isBeforeText || !isAfterText || !isCurrentText {
		return before, true
	}
	merged, hasConflict := textdiff.Merge(afterText, beforeText, currentText)
	return o.addContent(merged, mode), hasConflict
}
