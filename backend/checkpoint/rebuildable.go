package checkpoint

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/djherbis/times"

	"duscode/backend/git"
)

const (
	virtualEnvMarker = "pyvenv.cfg"
	cacheMarker      = "CACHEDIR.TAG"
	// maxMarkerDelay is how long after a directory's creation a marker file still declares it rebuildable.
	maxMarkerDelay = 10 * time.Minute
)

var (
	rebuildableNames = []string{
		"node_modules", "bower_components", "site-packages", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".dart_tool",
	}
	// virtualEnvEntries are all that a Python virtual environment holds at its top, unless someone keeps source there.
	virtualEnvEntries = []string{
		virtualEnvMarker, cacheMarker, ".gitignore", ".lock", "bin", "Scripts", "lib", "lib64", "Lib", "include", "Include", "share", "etc", "man",
	}
)

// rebuildableDetector finds the directories that a package manager or compiler can make again, whose contents are not saved.
// A directory with a file that git tracks is never one.
type rebuildableDetector struct {
	scope                  *scope
	listTrackedDirectories func() map[string]bool
}

func newRebuildableDetector(ctx context.Context, scope *scope) *rebuildableDetector {
	return &rebuildableDetector{scope: scope, listTrackedDirectories: sync.OnceValue(func() map[string]bool {
		directories := map[string]bool{}
		listing, _ := git.Repository(scope.root.Name()).Bytes(ctx, "", "ls-files", "-z") // It fails outside a repository.
		for file := range strings.SplitSeq(string(listing), "\x00") {
			for directory := path.Dir(file); directory != "." && !directories[directory]; directory = path.Dir(directory) {
				directories[directory] = true
			}
		}
		return directories
	})}
}

// isRebuildable takes a directory whose parents are all recorded.
func (d *rebuildableDetector) isRebuildable(directory string) bool {
	if IsInGit(directory) {
		return false
	}
	return (hasRebuildableName(directory) || d.hasMarker(directory)) && !d.listTrackedDirectories()[directory]
}

// hasRebuildableName looks at every component, since a tracked file in node_modules makes no other package there source.
func hasRebuildableName(directory string) bool {
	for name := range strings.SplitSeq(directory, "/") {
		if slices.Contains(rebuildableNames, name) {
			return true
		}
	}
	return false
}

func (d *rebuildableDetector) hasMarker(directory string) bool {
	if d.scope.locate(directory+"/"+virtualEnvMarker).stat() != nil {
		return d.holdsOnlyVirtualEnv(directory) && d.wasCreatedWith(directory, virtualEnvMarker)
	}
	return d.wasCreatedWith(directory, cacheMarker)
}

func (d *rebuildableDetector) holdsOnlyVirtualEnv(directory string) bool {
	isInterpreter := func(name string) bool { return strings.HasPrefix(name, "python") || strings.HasPrefix(name, "pypy") }
	names, err := d.scope.locate(directory).listNames()
	programs, _ := d.scope.locate(directory + "/bin").listNames()
	libraries, _ := d.scope.locate(directory + "/lib").listNames()
	hasOtherEntry := slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(virtualEnvEntries, name) })
	hasOtherLibrary := slices.ContainsFunc(libraries, func(name string) bool { return !isInterpreter(name) && name != "site-packages" })
	return err == nil && !hasOtherEntry && !hasOtherLibrary && (len(programs) == 0 || slices.ContainsFunc(programs, isInterpreter))
}

func (d *rebuildableDetector) wasCreatedWith(directory, markerName string) bool {
	marker := directory + "/" + markerName
	if d.scope.locate(marker).stat() == nil {
		return false
	}
	markerTimes, markerErr := times.Lstat(d.scope.toAbsolutePath(marker))
	directoryTimes, directoryErr := times.Lstat(d.scope.toAbsolutePath(directory))
	if markerErr != nil || directoryErr != nil {
		return false
	}
	return !markerTimes.HasBirthTime() || markerTimes.BirthTime().Sub(directoryTimes.BirthTime()) < maxMarkerDelay
}

func isMarker(name string) bool { return name == virtualEnvMarker || name == cacheMarker }
