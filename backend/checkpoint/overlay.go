package checkpoint

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"duscode/backend/checkpoint/textdiff"
)

// overlay is the files as they are on disk, with planned changes on top. It reads each path from the disk once.
type overlay struct {
	store *Store
	scope *scope
	disk  map[string]diskState
	// planned has the paths whose version is to change.
	planned map[string]Version
	// contents has, by hash, what was computed or read and is not known to be in the store.
	contents map[string][]byte
	// knownVersions spares hashing a file that is as an entry left it.
	knownVersions map[fileStamp]Version
}

type diskState struct {
	version Version
	info    fs.FileInfo // nil if nothing is there
}

func newOverlay(store *Store, scope *scope, entries []Entry) *overlay {
	o := &overlay{
		store: store, scope: scope, disk: map[string]diskState{}, planned: map[string]Version{},
		contents: map[string][]byte{}, knownVersions: map[fileStamp]Version{},
	}
	for _, entry := range entries {
		o.knownVersions[entry.afterStamp] = entry.After
	}
	return o
}

// fork returns an overlay with no planned change that shares what has been read.
func (o *overlay) fork() *overlay {
	forked := *o
	forked.planned = map[string]Version{}
	return &forked
}

// readDisk treats a path below a link or a file as absent, so that nothing is read or written through a link.
func (o *overlay) readDisk(filePath string) diskState {
	if state, isRead := o.disk[filePath]; isRead {
		return state
	}
	var state diskState
	if parent := path.Dir(filePath); parent == "." || parent == "/" || o.readDisk(parent).version.Mode.IsDir() {
		file := o.scope.locate(filePath)
		state.info = file.stat()
		if known, isKnown := o.knownVersions[computeStamp(state.info)]; isKnown && state.info != nil && !state.info.IsDir() {
			state.version = known
		} else {
			state.version = file.readVersion(state.info)
		}
	}
	o.disk[filePath] = state
	return state
}

func (o *overlay) get(filePath string) Version {
	if version, isPlanned := o.planned[filePath]; isPlanned {
		return version
	}
	return o.readDisk(filePath).version
}

func (o *overlay) set(filePath string, version Version) {
	if o.readDisk(filePath).version == version {
		delete(o.planned, filePath)
	} else {
		o.planned[filePath] = version
	}
}

func (o *overlay) addContent(content []byte, mode fs.FileMode) Version {
	version := NewVersion(content, mode)
	o.contents[version.Hash] = content
	return version
}

// read returns the content of a version that a path has or had. An absent file is empty.
func (o *overlay) read(filePath string, version Version, maxBytes int64) ([]byte, error) {
	if content, isKnown := o.contents[version.Hash]; isKnown || !version.Exists() {
		return content, nil
	}
	disk := o.readDisk(filePath)
	if !version.HasContent() || disk.version.Hash != version.Hash {
		return o.store.readContent(version, maxBytes)
	}
	if disk.info.Size() > maxBytes {
		return nil, errTooLarge
	}
	content, err := o.scope.locate(filePath).readContent(disk.info)
	if err == nil && NewVersion(content, 0).Hash != version.Hash {
		err = errReplaced
	}
	return content, err
}

// readText returns false for what is not a text file. An absent file is empty text.
func (o *overlay) readText(filePath string, version Version) ([]byte, bool) {
	content, err := o.read(filePath, version, textdiff.MaxBytes)
	return content, err == nil && version.Mode.IsRegular() && textdiff.IsText(content)
}

// canWrite reports whether the content of a version is at hand for a path.
func (o *overlay) canWrite(filePath string, version Version) bool {
	_, isInMemory := o.contents[version.Hash]
	onlyModeDiffers := version.HasContent() && o.readDisk(filePath).version.Hash == version.Hash
	return isInMemory || onlyModeDiffers || o.store.hasContent(version)
}

func (o *overlay) listPlannedPaths() []string { return slices.Sorted(maps.Keys(o.planned)) }

// dropImpossible takes out the changes that someone else's files are in the way of, and returns those that were to write a file.
func (o *overlay) dropImpossible() (blocked []string) {
	paths := o.listPlannedPaths()
	for _, filePath := range slices.Backward(paths) {
		target := o.planned[filePath]
		if o.readDisk(filePath).version.Mode.IsDir() && !target.Mode.IsDir() && !o.willBeEmpty(filePath) {
			delete(o.planned, filePath)
			if target.Exists() {
				blocked = append(blocked, filePath)
			}
		}
	}
	for _, filePath := range paths {
		if !o.planned[filePath].Exists() {
			continue
		}
		for parent := range listPrefixes(path.Dir(filePath)) {
			if parent == "." || parent == "/" {
				continue
			}
			version := o.get(parent)
			if !version.Exists() && o.readDisk(parent).version.Mode.IsDir() {
				delete(o.planned, parent)
			} else if version.Exists() && !version.Mode.IsDir() {
				delete(o.planned, filePath)
				blocked = append(blocked, filePath)
				break
			}
		}
	}
	return blocked
}

func (o *overlay) willBeEmpty(directory string) bool {
	names, err := o.scope.locate(directory).listNames()
	return err == nil && !slices.ContainsFunc(names, func(name string) bool {
		target, isPlanned := o.planned[directory+"/"+name]
		return !isPlanned || target.Exists()
	})
}
