package checkpoint

import (
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/djherbis/times"
)

// formatVersion is the stored format that this release writes. migrate.go reads format 1.
const formatVersion = 2

// Retention is how long a record can be reverted.
const Retention = 30 * 24 * time.Hour

// Names within the store's directory, and within a project's.
const (
	keyFile           = "key"
	usageFile         = "usage"
	cleanupMarkerFile = "cleaned"
	blobsDirectory    = "blobs"
	locksDirectory    = "locks"
	projectsDirectory = "projects"
	projectInfoFile   = "project.json"
	snapshotPrefix    = "snapshot-"
)

// Store holds the records and contents of all projects.
type Store struct {
	directory string
	hidden    []string
	getLimit  func() int64
	cipher    atomic.Pointer[cipher.Block]

	space     spaceAccount
	cleanupMu sync.Mutex
	// evictionFailedAt is in Unix nanoseconds.
	evictionFailedAt atomic.Int64
}

// Options configure a Store.
type Options struct {
	// Home is the Duscode directory.
	Home string
	// Hidden lists absolute paths that are never read or written.
	Hidden []string
	// GetLimit returns the most bytes that the store may take.
	GetLimit func() int64
}

// NewStore opens no file yet.
func NewStore(options Options) *Store {
	return &Store{directory: filepath.Join(options.Home, "checkpoints"), hidden: options.Hidden, getLimit: options.GetLimit}
}

// Project holds the records of one project directory and of its sessions' worktrees.
type Project struct {
	store           *Store
	path, directory string
}

// Project takes an absolute path that is free of links.
func (s *Store) Project(path string) *Project {
	return &Project{store: s, path: path, directory: filepath.Join(s.directory, projectsDirectory, hashPath(path))}
}

func hashPath(path string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(path))) }

// projectInfo lets a project be recognised after its directory was renamed.
type projectInfo struct {
	Path     storedPath `json:"path"`
	Identity string     `json:"identity,omitempty"`
}

// identifyDirectory returns a value that survives a rename, or "". An inode alone will not do, since it is reused.
func identifyDirectory(path string) string {
	info, statErr := os.Stat(path)
	all, timesErr := times.Stat(path)
	if statErr != nil || timesErr != nil || !all.HasBirthTime() {
		return ""
	}
	return fmt.Sprint(getInode(info), "-", all.BirthTime().UnixNano())
}

// Register creates the project's directory in the store, and notes how to recognise the project.
func (p *Project) Register() error {
	content, err := json.Marshal(projectInfo{storedPath(p.path), identifyDirectory(p.path)})
	if err != nil {
		return err
	}
	infoPath := filepath.Join(p.directory, projectInfoFile)
	if stored, _ := os.ReadFile(infoPath); string(stored) == string(content) {
		return nil
	}
	if err := os.MkdirAll(p.directory, 0o700); err != nil {
		return err
	}
	return os.WriteFile(infoPath, content, 0o600)
}

func readProjectInfo(directory string) (info projectInfo) {
	content, _ := os.ReadFile(filepath.Join(directory, projectInfoFile))
	_ = json.Unmarshal(content, &info) // Without it, a renamed project has to be located by hand.
	return info
}

func (s *Store) listProjectDirectories() []string {
	parent := filepath.Join(s.directory, projectsDirectory)
	entries, _ := os.ReadDir(parent)
	directories := make([]string, len(entries))
	for i, entry := range entries {
		directories[i] = filepath.Join(parent, entry.Name())
	}
	return directories
}

// FindFormerPath returns the path that a project had before it was renamed, or "".
func (s *Store) FindFormerPath(path string) string {
	identity := identifyDirectory(path)
	if identity == "" || readProjectInfo(s.Project(path).directory).Identity == identity {
		return ""
	}
	for _, directory := range s.listProjectDirectories() {
		info := readProjectInfo(directory)
		if info.Identity == identity && identifyDirectory(string(info.Path)) != identity {
			return string(info.Path)
		}
	}
	return ""
}

// MoveTo gives the project's records to the project at another path.
func (p *Project) MoveTo(destination *Project) error {
	if err := destination.Register(); err != nil {
		return err
	}
	entries, err := os.ReadDir(p.directory)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && name != projectInfoFile {
			err = os.Rename(filepath.Join(p.directory, name), filepath.Join(destination.directory, name))
		}
	}
	if err != nil {
		return fmt.Errorf("move the checkpoints of %s: %w", p.path, err)
	}
	return os.RemoveAll(p.directory)
}
