package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	savedFilesName = "saved-files.jsonl"
	// A saved file that was edited is recognised by its first maxHashedLines lines of at least minHashedLineLength bytes.
	maxHashedLines, minHashedLineLength = 64, 12
	// maxComparedBytes is how much of the start of a file is hashed.
	maxComparedBytes = 1 << 20
)

// savedFile is one line of saved-files.jsonl, which is a stored format.
type savedFile struct {
	Path       string   `json:"path"`
	Size       int64    `json:"size"`
	Hash       string   `json:"hash"`
	LineHashes []string `json:"lineHashes,omitempty"`
}

var savedFilesCache Cached[[]savedFile]

// RecordSavedFile notes in the Duscode folder home that content from outside is about to be written to the absolute path.
func RecordSavedFile(home, path string, content []byte) error {
	start := content[:min(len(content), maxComparedBytes)]
	lineHashes := hashLines(start)
	line, err := json.Marshal(savedFile{path, int64(len(content)), hashBytes(start), lineHashes[:min(len(lineHashes), maxHashedLines)]})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	list, err := os.OpenFile(filepath.Join(home, savedFilesName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The leading line break ends a line that a crash cut short.
	_, err = list.Write(append([]byte("\n"), line...))
	return errors.Join(err, list.Close())
}

// IsSavedFile reports whether the file at the absolute path came from outside: it is a copy of a saved
// file, or is where one was saved and still has one of its lines. If the list cannot be read, every file counts.
func IsSavedFile(path string) bool {
	records, listErr := readSavedFiles()
	if listErr == nil && len(records) == 0 {
		return false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	records = slices.DeleteFunc(slices.Clone(records), func(record savedFile) bool { return record.Path != path && record.Size != info.Size() })
	if len(records) == 0 {
		return listErr != nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxComparedBytes))
	hash, lineHashes := hashBytes(start), hashLines(start)
	return slices.ContainsFunc(records, func(record savedFile) bool {
		hasLine := func(lineHash string) bool { return slices.Contains(lineHashes, lineHash) }
		return record.Hash == hash || record.Path == path && slices.ContainsFunc(record.LineHashes, hasLine)
	})
}

func readSavedFiles() ([]savedFile, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	listPath := filepath.Join(home, savedFilesName)
	return savedFilesCache.Get(listPath, func() (records []savedFile, err error) {
		content, err := os.ReadFile(listPath)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		for line := range bytes.Lines(content) {
			var record savedFile
			if json.Unmarshal(line, &record) == nil {
				records = append(records, record)
			}
		}
		return records, err
	})
}

func hashBytes(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

func hashLines(content []byte) (hashes []string) {
	for line := range bytes.Lines(content) {
		if line = bytes.TrimSpace(line); len(line) >= minHashedLineLength {
			hashes = append(hashes, hashBytes(line))
		}
	}
	return hashes
}
