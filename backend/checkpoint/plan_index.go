package checkpoint

import (
	"errors"
	"maps"
	"math"
	"slices"

	"duscode/backend/git"
)

var errObjectsPruned = errors.New("git has pruned what was staged")

// revertIndex takes back what Dus staged or unstaged, path by path.
func (p *planner) revertIndex(directory *gitDirectory) {
	indexPath := directory.path + "/index"
	for _, entry := range slices.Backward(directory.chains[indexPath]) {
		err := p.revertIndexEntry(directory, entry)
		// Git cannot read an index while the directory is no repository, as when most of it was deleted.
		if err != nil && !errors.Is(err, errObjectsPruned) && p.files.get(indexPath) == entry.After && p.files.canWrite(indexPath, entry.Before) {
			p.files.set(indexPath, entry.Before)
		} else if err != nil {
			p.unsaved = append(p.unsaved, indexPath)
			return
		}
	}
}

func (p *planner) revertIndexEntry(directory *gitDirectory, entry Entry) error {
	repository, currentVersion := p.openRepository(directory), p.files.get(entry.Path)
	listIndex := func(version Version) (content []byte, listing git.Listing, err error) {
		if content, err = p.files.read(entry.Path, version, math.MaxInt64); err == nil {
			listing, err = repository.ListIndexFile(p.ctx, content)
		}
		return content, listing, err
	}
	_, before, err := listIndex(entry.Before)
	if err != nil {
		return err
	}
	currentContent, after, err := listIndex(entry.After)
	if err != nil || maps.Equal(before, after) { // Git also rewrites the index just to note file times.
		return err
	}
	current := after
	if currentVersion != entry.After {
		if currentContent, current, err = listIndex(currentVersion); err != nil {
			return err
		}
	}

	committed, isHeadMoved := p.listIfHeadMoved(directory)
	updates, isComplete := git.Listing{}, true
	for _, listing := range []git.Listing{before, after} {
		for path := range listing {
			switch {
			case before[path] == after[path]:
			case current[path] != after[path], isHeadMoved && committed[path] == after[path]:
				isComplete = false
			default:
				updates[path] = before[path]
			}
		}
	}
	if len(p.listMissingObjects(directory, updates.ListBlobIDs())) > 0 {
		return errObjectsPruned
	}
	if isComplete && currentVersion == entry.After {
		p.files.set(entry.Path, entry.Before) // This also keeps flags such as intent-to-add.
		return nil
	}
	if len(updates) == 0 {
		return nil
	}
	updated, err := repository.UpdateIndexFile(p.ctx, currentContent, updates)
	if err == nil {
		p.writeGitFile(entry.Path, string(updated))
	}
	return err
}

// listIfHeadMoved lists the commit that will be checked out, if that is not the one from before Dus's writes.
// To unstage what is in that commit would stage its reversal.
func (p *planner) listIfHeadMoved(directory *gitDirectory) (committed git.Listing, isMoved bool) {
	head, headBefore := p.resolveHead(directory), ""
	if chain := directory.getChain("logs/HEAD"); chain != nil {
		headBefore = getLastReflogID(p.readGitFile(chain[0].Path, chain[0].Before))
	}
	if headBefore != "" {
		isMoved = head != headBefore
	} else if tables := directory.getChain("reftable/tables.list"); tables != nil {
		head, isMoved = "HEAD", p.files.get(tables[0].Path) != tables[0].Before
	} else {
		isMoved = p.wasHeadMovedSince(directory)
	}
	if !isMoved || head == "" {
		return nil, false
	}
	committed, err := p.openRepository(directory).ListTree(p.ctx, head)
	return committed, err == nil
}
