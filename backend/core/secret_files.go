package core

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"duscode/backend/config"
	"duscode/backend/fence"
	"duscode/backend/files"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// maxReportedSecrets bounds the masker's index in a project that is full of test keys. Further ones are still masked by format and context.
const maxReportedSecrets = 1000

// readReportedFiles learns the secrets in the files that a call may have read. paths may hold words that name no file.
func (s *secrets) readReportedFiles(paths []string) {
	if s.root == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		path = s.makeAbsolute(path)
		info, err := os.Stat(path)
		// Files of the kernel have no size, and are never read in this process.
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxEnvFile || config.Unchanged(s.reportedFiles[path], info) {
			continue
		}
		if s.isHidden(path) || s.reportedSecretCount >= maxReportedSecrets && !fence.IsCredentialFile(filepath.Base(path)) {
			continue
		}
		if s.reportedFiles == nil {
			s.reportedFiles = map[string]os.FileInfo{}
		}
		s.reportedFiles[path] = info
		found := slices.DeleteFunc(readFileSecrets(path), func(secret fence.Secret) bool { return s.isKnown[secret] })
		found = found[:min(len(found), maxReportedSecrets)]
		s.pending, s.reportedSecretCount = append(s.pending, found...), s.reportedSecretCount+len(found)
	}
}

// makeAbsolute reads a path as a shell in the project would.
func (s *secrets) makeAbsolute(path string) string {
	for _, prefix := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, isInHome := strings.CutPrefix(path, prefix); isInHome {
			home, _ := os.UserHomeDir()
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.root.Dir(), path)
}

// isHidden keeps the credential stores and the kernel's files unread, since a mask would confirm a guess at their content.
func (s *secrets) isHidden(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	isUnder := func(dir string) bool {
		return target == dir || strings.HasPrefix(target, dir+string(filepath.Separator))
	}
	return err != nil || !isUnder(s.root.Dir()) && slices.ContainsFunc(append([]string{"/proc", "/sys", "/dev"}, s.core.hidden...), isUnder)
}

// recall reads again, once after a resume, the files whose secrets earlier results masked, so that those masks mean the same.
func (s *secrets) recall(log *session.Log) {
	s.mu.Lock()
	hasRecalled := s.hasRecalled
	s.hasRecalled = true
	s.mu.Unlock()
	if hasRecalled {
		return
	}
	argumentsByCall := map[string]string{}
	for _, event := range log.After(0) {
		if event.Type == session.Call {
			argumentsByCall[event.CallID] = event.Arguments
		} else if event.Type == session.Result && fence.ContainsMaskSyntax(event.Text) {
			s.readReportedFiles(tool.ListPossiblePaths(argumentsByCall[event.CallID]))
		}
	}
}

// readFileSecrets follows a link out of the project, as a command would.
func readFileSecrets(path string) []fence.Secret {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	name := filepath.Base(path)
	content, _ := io.ReadAll(io.LimitReader(files.Decode(file), maxEnvFile))
	if files.IsBinary(content) && !fence.IsEnvFile(name) {
		return nil
	}
	return fence.FileSecrets(name, content)
}
