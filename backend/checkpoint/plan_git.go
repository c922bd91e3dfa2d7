package checkpoint

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

// A git directory cannot be reverted file by file, since the user's git rewrites the same files for other reasons.
// So refs, reflogs and the index are reverted by what they mean, and objects are only ever put back.

// gitDirectory is a repository, a submodule's or a linked worktree's part of one, with the entries for its own files.
type gitDirectory struct {
	path string
	// common holds the branches and objects. It differs from path for a linked worktree.
	common string
	chains chains
}

func (d *gitDirectory) getChain(name string) []Entry { return d.chains[d.path+"/"+name] }

func isGitObject(filePath string) bool {
	dotGit, isInGit := splitGitPath(filePath)
	if !isInGit {
		return false
	}
	before, _, found := strings.Cut(filePath[len(dotGit):]+"/", "/objects/")
	return found && !strings.Contains(before+"/", "/refs/") && !strings.Contains(before, "/worktrees/")
}

// findGitDirectory returns the innermost git directory that a path is or lies in.
func (p *planner) findGitDirectory(filePath string, all chains) string {
	found, _ := splitGitPath(filePath)
	dotGit := found
	for directory := range listPrefixes(filePath) {
		rest := strings.TrimPrefix(directory, found+"/")
		if len(directory) <= len(dotGit) || !strings.HasPrefix(rest, "worktrees/") && !strings.HasPrefix(rest, "modules/") {
			continue
		}
		if head := directory + "/HEAD"; all[head] != nil || p.files.get(head).HasContent() {
			found = directory
		}
	}
	return found
}

func (p *planner) revertGit(all chains) {
	directories := map[string]*gitDirectory{}
	for filePath, chain := range all {
		directoryPath := p.findGitDirectory(filePath, all)
		if directories[directoryPath] == nil {
			directory := &gitDirectory{path: directoryPath, common: directoryPath, chains: chains{}}
			if parent := path.Dir(directoryPath); path.Base(parent) == "worktrees" {
				directory.common = path.Dir(parent)
			}
			directories[directoryPath] = directory
		}
		directories[directoryPath].chains[filePath] = chain
	}

	var existing []*gitDirectory
	for _, directoryPath := range slices.Sorted(maps.Keys(directories)) {
		directory := directories[directoryPath]
		own := directory.chains[directoryPath]
		switch exists := p.files.readDisk(directoryPath).version.Mode.IsDir(); {
		case !exists && own != nil && !own[len(own)-1].After.Exists(): // Dus deleted it.
			p.revertFiles(directory.chains)
		case !exists:
		case own != nil && !own[0].Before.Exists():
			p.removeGitDirectory(directory, all)
		default:
			existing = append(existing, directory)
		}
	}
	// HEAD decides which branches may go, and those decide what the index holds.
	for _, step := range []func(*gitDirectory){p.revertOtherFiles, func(d *gitDirectory) { p.revertRefs(d, all) }, p.revertHeadLog, p.revertIndex} {
		for _, directory := range existing {
			step(directory)
		}
	}
}

func (p *planner) revertFiles(all chains) {
	for filePath, chain := range all {
		p.revertFile(filePath, chain)
	}
}

// removeGitDirectory removes one that Dus created, unless anyone else has changed anything in it.
func (p *planner) removeGitDirectory(directory *gitDirectory, all chains) {
	paths, isUntouched := []string{directory.path}, true
	_ = p.files.scope.walk(directory.path, func(filePath string, isDirectory bool) (bool, error) {
		paths = append(paths, filePath)
		chain := all[filePath]
		isOwn := len(chain) == 1 && !chain[0].Before.Exists() && chain[0].After.Hash == p.files.readDisk(filePath).version.Hash
		// Git rewrites its index just to note file times. Staging something new would have added an object.
		isUntouched = isUntouched && (isOwn || isDirectory || path.Base(filePath) == "index")
		return isUntouched, nil
	})
	if !isUntouched {
		p.keptRefs = append(p.keptRefs, "HEAD")
		return
	}
	for _, filePath := range paths {
		p.files.set(filePath, Version{})
	}
}

// isRefOrLog takes a name within a git directory.
func isRefOrLog(name string) bool {
	return name == "packed-refs" || strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "logs/")
}

// isSettings is true for what does not depend on the commit that is checked out.
func isSettings(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{"config", "config.worktree", "description", "hooks", "info"}, top)
}

// revertOtherFiles covers objects, settings, HEAD and the state of a merge or rebase.
func (p *planner) revertOtherFiles(directory *gitDirectory) {
	state := chains{}
	for filePath, chain := range directory.chains {
		name := strings.TrimPrefix(filePath, directory.path+"/")
		before, after := chain[0].Before, chain[len(chain)-1].After
		switch {
		case isGitObject(filePath):
			if before.Exists() && !p.files.get(filePath).Exists() {
				p.restoreObject(filePath, before)
			}
		case name == "index", isRefOrLog(name) && isWorthNaming(filePath, before, after):
		case isSettings(name), isRefOrLog(name):
			p.revertFile(filePath, chain)
		default:
			state[filePath] = chain
		}
	}

	// These files describe one state together, so all go back or none.
	isUntouched := !p.wasHeadMovedSince(directory)
	for filePath, chain := range state {
		current := p.files.get(filePath)
		isAsLeft := len(chain) == 1 && (current == chain[0].After || current == chain[0].Before)
		if name := path.Base(filePath); !isAsLeft && (name == "HEAD" || name == "tables.list") {
			isUntouched = false
		} else if !isAsLeft {
			delete(state, filePath)
		}
	}
	if isUntouched {
		p.revertFiles(state)
	} else if directory.getChain("HEAD") != nil || directory.getChain("reftable/tables.list") != nil {
		p.keptRefs = append(p.keptRefs, "HEAD")
		// The old files may be those of another branch than the one that stays checked out.
		dotGit, _ := splitGitPath(directory.path)
		workTree := strings.TrimPrefix(strings.TrimSuffix(dotGit, ".git"), "/")
		p.turnIntoConflicts(func(filePath string) bool { return strings.HasPrefix(filePath, workTree) })
	}
}

func (p *planner) restoreObject(filePath string, version Version) {
	if p.files.canWrite(filePath, version) {
		p.files.set(filePath, version)
	} else {
		p.unsaved = append(p.unsaved, filePath)
	}
}

// readGitFile returns "" for a file that is absent or not saved.
func (p *planner) readGitFile(filePath string, version Version) string {
	content, _ := p.files.read(filePath, version, math.MaxInt64)
	return string(content)
}

func (p *planner) readCurrentGitFile(filePath string) string {
	return p.readGitFile(filePath, p.files.get(filePath))
}

// writeGitFile removes the file if content is empty.
func (p *planner) writeGitFile(filePath, content string) {
	if content == "" {
		if !p.files.get(filePath).Mode.IsDir() {
			p.files.set(filePath, Version{})
		}
		return
	}
	mode := p.files.get(filePath).Mode
	if !p.files.get(filePath).isRegular() {
		mode = 0o644
	}
	p.files.set(filePath, p.files.addContent([]byte(content), mode))
}
