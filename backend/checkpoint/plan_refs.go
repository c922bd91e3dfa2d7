package checkpoint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"duscode/backend/git"
)

const (
	stashRef          = "refs/stash"
	symbolicRefPrefix = "ref: "
)

// refChange is a ref's value before and after Dus's writes: an object id, a symbolic ref, or "" if it does not exist.
type refChange struct{ before, after string }

func parsePackedRefs(content string) map[string]string {
	refs := map[string]string{}
	for line := range strings.Lines(content) {
		if id, name, found := strings.Cut(strings.TrimSpace(line), " "); found && strings.HasPrefix(name, "refs/") {
			refs[name] = id
		}
	}
	return refs
}

// removePackedRefs also removes the line after an annotated tag, which names its commit.
func removePackedRefs(content string, names []string) string {
	var kept strings.Builder
	isRemoved := false
	for line := range strings.Lines(content) {
		if !strings.HasPrefix(line, "^") {
			_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			isRemoved = slices.Contains(names, name)
		}
		if !isRemoved {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// listRefChanges looks only at each file's last entry. What Dus did before someone else moved a ref is part of their history now.
func (p *planner) listRefChanges(directory *gitDirectory, packed map[string]string) map[string]refChange {
	changes := map[string]refChange{}
	packedBefore, packedAfter := packed, map[string]string{}
	if chain := directory.getChain("packed-refs"); chain != nil {
		last := chain[len(chain)-1]
		packedBefore, packedAfter = parsePackedRefs(p.readGitFile(last.Path, last.Before)), parsePackedRefs(p.readGitFile(last.Path, last.After))
		for _, refs := range []map[string]string{packedBefore, packedAfter} {
			for name := range refs {
				changes[name] = refChange{packedBefore[name], packedAfter[name]}
			}
		}
	}
	for filePath, chain := range directory.chains {
		name, last := strings.TrimPrefix(filePath, directory.path+"/"), chain[len(chain)-1]
		if !strings.HasPrefix(name, "refs/") || !isWorthNaming(filePath, last.Before, last.After) {
			continue
		}
		if !p.files.canWrite(filePath, last.Before) {
			p.unsaved = append(p.unsaved, filePath)
			delete(changes, name)
			continue
		}
		change := refChange{
			before: cmp.Or(strings.TrimSpace(p.readGitFile(filePath, last.Before)), packedBefore[name]),
			after:  cmp.Or(strings.TrimSpace(p.readGitFile(filePath, last.After)), packedAfter[name]),
		}
		// If someone has packed the ref since, packed-refs no longer has its old value, but its reflog does.
		log := directory.getChain("logs/" + name)
		if !last.Before.Exists() && !p.files.get(filePath).Exists() && directory.getChain("packed-refs") == nil && log != nil {
			change.before = p.findValueBefore(log[len(log)-1], change.before)
		}
		changes[name] = change
	}
	maps.DeleteFunc(changes, func(_ string, change refChange) bool { return change.before == change.after })
	return changes
}

// findValueBefore returns the old id of the first line that an entry added to a reflog, or fallback if it rewrote the log.
func (p *planner) findValueBefore(log Entry, fallback string) string {
	added, isAppended := strings.CutPrefix(p.readGitFile(log.Path, log.After), p.readGitFile(log.Path, log.Before))
	oldID, _, hasLine := strings.Cut(added, " ")
	switch {
	case !isAppended || !hasLine:
		return fallback
	case strings.Trim(oldID, "0") == "":
		return ""
	}
	return oldID
}

func (p *planner) revertRefs(directory *gitDirectory, all chains) {
	packedPath := directory.path + "/packed-refs"
	packedContent := p.readCurrentGitFile(packedPath)
	packed := parsePackedRefs(packedContent)
	getRef := func(name string) string {
		return cmp.Or(strings.TrimSpace(p.readCurrentGitFile(directory.path+"/"+name)), packed[name])
	}
	var unpacked []string
	setRef := func(name, value string) {
		if value != "" {
			p.writeGitFile(directory.path+"/"+name, value+"\n")
			return
		}
		p.writeGitFile(directory.path+"/"+name, "")
		if packed[name] != "" {
			unpacked = append(unpacked, name)
		}
	}

	for filePath, chain := range directory.chains {
		if name, isLog := strings.CutPrefix(filePath, directory.path+"/logs/"); isLog && isWorthNaming(filePath, chain[0].Before, chain[0].After) {
			// While a file cannot be put back, a stash that Dus made may be the only copy of the user's edit to it.
			p.revertReflog(directory, chain, name == stashRef && len(p.conflicts)+len(p.unsaved) == 0)
		}
	}
	changes := p.listRefChanges(directory, packed)
	// The stash is its reflog, and the ref names the last line.
	if top := getLastReflogID(p.readCurrentGitFile(directory.path + "/logs/" + stashRef)); top != "" && directory.getChain("logs/"+stashRef) != nil {
		delete(changes, stashRef)
		if top != getRef(stashRef) {
			setRef(stashRef, top)
		}
	}
	var oldIDs []string
	for _, change := range changes {
		oldIDs = append(oldIDs, change.before)
	}
	missing := p.listMissingObjects(directory, oldIDs)
	for name, change := range changes {
		current, logPath := getRef(name), directory.path+"/logs/"+name
		switch {
		case current == change.before:
		case current != change.after, p.isCheckedOutByUser(directory, name, change, all):
			p.keptRefs = append(p.keptRefs, name)
		case missing[change.before]:
			p.unsaved = append(p.unsaved, directory.path)
		case change.before == "":
			setRef(name, "")
			p.writeGitFile(logPath, "")
		default:
			setRef(name, change.before)
			p.appendReflog(logPath, change.before)
		}
	}
	if len(unpacked) > 0 {
		p.writeGitFile(packedPath, removePackedRefs(packedContent, unpacked))
	}
}

// listMissingObjects finds those of some objects that git has pruned, and that the plan does not put back.
func (p *planner) listMissingObjects(directory *gitDirectory, ids []string) map[string]bool {
	objects := directory.common + "/objects/"
	var query strings.Builder
	for _, id := range ids {
		isObjectID := len(id) > 2 && !strings.HasPrefix(id, symbolicRefPrefix)
		if isObjectID && !p.files.planned[objects+id[:2]+"/"+id[2:]].Exists() {
			query.WriteString(id + "\n")
		}
	}
	// What a pack holds is not known until it is back. It was there when the ids were last in use.
	isPack := func(path string) bool { return strings.HasPrefix(path, objects+"pack/") }
	if query.Len() == 0 || slices.ContainsFunc(p.files.listPlannedPaths(), isPack) {
		return nil
	}
	missing := map[string]bool{}
	output, _ := p.openRepository(directory).Bytes(p.ctx, query.String(), "--git-dir=.", "cat-file", "--batch-check")
	for line := range strings.Lines(string(output)) {
		if id, isMissing := strings.CutSuffix(line, " missing\n"); isMissing {
			missing[id] = true
		}
	}
	return missing
}

func (p *planner) openRepository(directory *gitDirectory) git.Repository {
	return git.Repository(p.files.scope.toAbsolutePath(directory.path))
}

// isCheckedOutByUser reports whether moving or deleting a branch would change a checkout that Dus did not put on it.
func (p *planner) isCheckedOutByUser(directory *gitDirectory, name string, change refChange, all chains) bool {
	checkouts := []string{directory.path}
	worktrees, _ := p.files.scope.locate(directory.path + "/worktrees").listNames()
	for _, worktree := range worktrees {
		checkouts = append(checkouts, directory.path+"/worktrees/"+worktree)
	}
	return slices.ContainsFunc(checkouts, func(checkout string) bool {
		if strings.TrimSpace(p.readCurrentGitFile(checkout+"/HEAD")) != symbolicRefPrefix+name {
			return false
		}
		log := all[checkout+"/logs/HEAD"]
		if log == nil { // Git logs every move of the branch that is checked out, so this one was not at the time.
			return all[checkout+"/HEAD"] == nil && p.files.get(checkout+"/logs/HEAD").Exists()
		}
		return change.before == "" && log[0].Before.Exists()
	})
}

// resolveHead returns the commit that will be checked out, or "".
func (p *planner) resolveHead(directory *gitDirectory) string {
	head := strings.TrimSpace(p.readCurrentGitFile(directory.path + "/HEAD"))
	name, isSymbolic := strings.CutPrefix(head, symbolicRefPrefix)
	if !isSymbolic {
		return head
	}
	if loose := strings.TrimSpace(p.readCurrentGitFile(directory.common + "/" + name)); loose != "" {
		return loose
	}
	return parsePackedRefs(p.readCurrentGitFile(directory.common + "/packed-refs"))[name]
}

// wasHeadMovedSince reports whether someone has committed, reset or checked out since Dus's last write.
func (p *planner) wasHeadMovedSince(directory *gitDirectory) bool {
	logPath := directory.path + "/logs/HEAD"
	disk, chain := p.files.readDisk(logPath), directory.chains[logPath]
	if chain == nil {
		return disk.info != nil && getChangeTime(disk.info).After(p.beganAt)
	}
	return getLastReflogID(p.readGitFile(logPath, chain[len(chain)-1].After)) != getLastReflogID(p.readGitFile(logPath, disk.version))
}

// revertHeadLog notes where HEAD has gone, which also keeps git from pruning the commits that it has left.
func (p *planner) revertHeadLog(directory *gitDirectory) {
	if directory.getChain("logs/HEAD") == nil {
		return
	}
	if head := p.resolveHead(directory); head != "" {
		p.appendReflog(directory.path+"/logs/HEAD", head)
	}
}

// A reflog line is: old id, new id, author, time and zone, then a tab and a message.

func getLastReflogID(log string) string {
	log = strings.TrimSuffix(log, "\n")
	fields := strings.Fields(log[strings.LastIndexByte(log, '\n')+1:])
	if len(fields) < 2 {
		return ""
	}
	return fields[1]
}

// getReflogKey leaves out the old id, which git rewrites when an earlier line is dropped.
func getReflogKey(line string) string {
	_, key, _ := strings.Cut(line, " ")
	return key
}

func listReflogKeys(log string) map[string]bool {
	keys := map[string]bool{}
	for line := range strings.Lines(log) {
		keys[getReflogKey(line)] = true
	}
	return keys
}

// revertReflog puts back the lines that Dus removed. Those that Dus added stay, as history, unless dropAdded is set.
func (p *planner) revertReflog(directory *gitDirectory, chain []Entry, dropAdded bool) {
	logPath := chain[0].Path
	for _, entry := range slices.Backward(chain) {
		before, current := p.readGitFile(logPath, entry.Before), p.readCurrentGitFile(logPath)
		beforeKeys, afterKeys, currentKeys := listReflogKeys(before), listReflogKeys(p.readGitFile(logPath, entry.After)), listReflogKeys(current)
		var removedIDs []string
		for line := range strings.Lines(before) {
			if key := getReflogKey(line); !currentKeys[key] && !afterKeys[key] {
				oldID, _, _ := strings.Cut(line, " ")
				removedIDs = append(removedIDs, oldID, getLastReflogID(line))
			}
		}
		missing := p.listMissingObjects(directory, removedIDs)

		var merged strings.Builder
		isChanged := false
		for line := range strings.Lines(before) {
			oldID, key, _ := strings.Cut(line, " ")
			switch {
			case currentKeys[key]:
				merged.WriteString(line)
			case afterKeys[key]: // Someone else has removed it.
			case missing[getLastReflogID(line)]:
				p.unsaved = append(p.unsaved, logPath)
			case missing[oldID]:
				merged.WriteString(strings.Repeat("0", len(oldID)) + " " + key)
				isChanged = true
			default:
				merged.WriteString(line)
				isChanged = true
			}
		}
		for line := range strings.Lines(current) {
			switch key := getReflogKey(line); {
			case beforeKeys[key]:
			case dropAdded && afterKeys[key]:
				isChanged = true
			default:
				merged.WriteString(line)
			}
		}
		if isChanged {
			p.writeGitFile(logPath, merged.String())
		}
	}
}

// appendReflog adds a line to a log that exists and does not end with id.
func (p *planner) appendReflog(logPath, id string) {
	log := p.readCurrentGitFile(logPath)
	if last := getLastReflogID(log); last != "" && last != id && !strings.HasPrefix(id, symbolicRefPrefix) {
		p.writeGitFile(logPath, log+fmt.Sprintf("%s %s Duscode <> %d +0000\treset: undo in Duscode\n", last, id, time.Now().Unix()))
	}
}
