package core

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"duscode/backend/config"
	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/git"
	"duscode/backend/sandbox"
)

// The survey reads shallow folders first, and stops after this many, to keep a
// turn's start quick in a huge project.
const foldersToSurvey = 1000

const maxEnvFile = 1 << 20

var unsurveyed = []string{".git", "node_modules", "vendor", ".venv", "venv", "target", "__pycache__"}

// secrets keeps a session's masker in step with the vault, the environment, the project's
// credential files and the files that calls name. A secret that it has seen stays masked.
type secrets struct {
	core *Core
	root *files.Root // nil outside a project
	box  *sandbox.Box
	// project is where a worktree came from, which has the .env files that git ignores. Otherwise it is the root.
	project string

	mu       sync.Mutex
	known    []fence.Secret
	current  *fence.Masker
	revision string
	top      os.FileInfo            // the project folder when it was last listed
	envFiles map[string]os.FileInfo // as each was last read
	pending  []fence.Secret         // from git's history and reported files, and not yet in known
	isKnown  map[fence.Secret]bool
	dirNames map[string]bool // of the surveyed directories

	reportedFiles       map[string]os.FileInfo // as each was last read
	reportedSecretCount int
	hasRecalled         bool
}

// survey finds the .env files whose values the user's own message may hold. Those
// at the project's top are found at any time.
func (s *secrets) survey() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dir := range listRepositoryParents(s.project) {
		s.list(dir)
	}
	queue := slices.Compact([]string{s.root.Dir(), s.project})
	for read := 0; len(queue) > 0 && read < foldersToSurvey; read++ {
		queue = append(queue[1:], s.list(queue[0])...)
	}
}

// listRepositoryParents returns the directories above project, up to the top of the git repository that contains it.
func listRepositoryParents(project string) (parents []string) {
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return parents
		}
		parents = append(parents, filepath.Dir(dir))
	}
	return nil
}

// list notes a folder's credential files and returns its subfolders.
func (s *secrets) list(folder string) (subfolders []string) {
	if s.dirNames == nil {
		s.dirNames = map[string]bool{}
	}
	s.dirNames[filepath.Base(folder)] = true
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		if entry.IsDir() && !slices.Contains(unsurveyed, entry.Name()) {
			subfolders = append(subfolders, name)
		} else if !entry.IsDir() && fence.IsCredentialFile(entry.Name()) {
			s.note(name)
		}
	}
	return subfolders
}

// findAll reads every .env file, since a tool's result can come from any
// folder. Unlike survey, it waits for a listing of the whole project.
func (s *secrets) findAll() {
	paths := s.box.EnvFiles()
	s.mu.Lock()
	for _, path := range paths {
		s.note(path)
	}
	s.mu.Unlock()
	s.masker()
}

// findInHistory reads the .env files that git keeps, since a diff shows a value that has been replaced or removed.
func (s *secrets) findInHistory(ctx context.Context) {
	var found []fence.Secret
	for _, content := range git.Repository(s.root.Dir()).Versions(ctx, "*.env*", fence.IsEnvFile) {
		found = append(found, fence.EnvSecrets([]byte(content[:min(len(content), maxEnvFile)]))...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = append(s.pending, found...)
}

func (s *secrets) note(path string) {
	if s.envFiles == nil {
		s.envFiles = map[string]os.FileInfo{}
	}
	if s.envFiles[path] == nil {
		s.envFiles[path] = nil // not read yet
	}
}

func (s *secrets) masker() *fence.Masker {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := len(s.known)
	if s.current == nil {
		s.addDiscovered(environmentKeys())
	}
	if revision := s.core.vault.Revision(); s.current == nil || revision != s.revision {
		// A locked vault gives nothing, and nothing can use its values either.
		if stored, err := s.core.vault.Secrets(); err == nil {
			s.revision = revision
			s.addStored(stored)
		}
	}
	if s.root != nil {
		if top, _ := os.Stat(s.root.Dir()); !config.Unchanged(s.top, top) {
			s.top = top
			s.list(s.root.Dir())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.envFiles)) { // so that a value has the same mask after a resume
		if now, err := os.Stat(name); err == nil && !config.Unchanged(s.envFiles[name], now) {
			s.envFiles[name] = now
			s.addDiscovered(readFileSecrets(name))
		}
	}
	s.addDiscovered(s.pending)
	s.pending = nil
	if s.current == nil || len(s.known) > count {
		s.current = fence.NewReportingMasker(s.known, s.readReportedFiles)
	}
	return s.current
}

// addStored adds the vault's values. A local server's key is often a stand-in such as "lm-studio".
func (s *secrets) addStored(stored []fence.Secret) {
	for _, secret := range stored {
		secret.AssignedOnly = strings.HasPrefix(secret.Name, "provider/") && fence.IsPlainName(secret.Value)
		s.add(secret)
	}
}

// addDiscovered adds values that nobody declared secret. One that is a plain name, or that of a directory, is all over the project.
func (s *secrets) addDiscovered(discovered []fence.Secret) {
	for _, secret := range discovered {
		secret.AssignedOnly = fence.IsPlainName(secret.Value) || s.dirNames[secret.Value] && !fence.LooksGenerated(secret.Value)
		s.add(secret)
	}
}

func (s *secrets) add(secret fence.Secret) {
	if s.isKnown == nil {
		s.isKnown = map[fence.Secret]bool{}
	}
	if key := (fence.Secret{Name: secret.Name, Value: secret.Value}); !s.isKnown[key] {
		s.isKnown[key] = true
		s.known = append(s.known, secret)
	}
}

// environmentKeys returns the keys that Duscode reads from its environment, and the other secrets there, which the user's shell profile may export.
func environmentKeys() []fence.Secret {
	names := []string{"DUSCODE_VAULT_PASSPHRASE"}
	for _, provider := range providers {
		names = append(names, provider.keyVariable)
	}
	var keys []fence.Secret
	for _, name := range names {
		if value := variable(name); value != "" {
			keys = append(keys, fence.Secret{Name: name, Value: value})
		}
	}
	for _, assignment := range os.Environ() {
		if name, _, _ := strings.Cut(assignment, "="); !slices.Contains(names, name) {
			keys = append(keys, fence.DetectSecrets(assignment)...)
		}
	}
	return keys
}
