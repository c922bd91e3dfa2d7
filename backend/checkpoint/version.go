package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/djherbis/times"
)

// Version is what a path holds. The zero value means that nothing is there.
type Version struct {
	// Hash identifies a file's content or a link's target.
	Hash string      `json:"hash,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Values of Version.Hash that name no content. They are part of the stored format.
const (
	directoryHash  = "folder"
	unreadableHash = "omitted"
)

const (
	recordedModeBits = fs.ModeType | fs.ModePerm
	hashBytes        = 16
)

// Exists reports whether anything is at the path.
func (v Version) Exists() bool { return v.Hash != "" }

// HasContent reports whether the version is a file or link whose hash is known.
func (v Version) HasContent() bool {
	return v.Exists() && v.Hash != directoryHash && v.Hash != unreadableHash
}

func (v Version) isRegular() bool { return v.HasContent() && v.Mode.IsRegular() }

// NewVersion describes content with a mode.
func NewVersion(content []byte, mode fs.FileMode) Version {
	sum := sha256.Sum256(content)
	return Version{hex.EncodeToString(sum[:hashBytes]), mode}
}

func formatHash(hasher hash.Hash) string { return hex.EncodeToString(hasher.Sum(nil)[:hashBytes]) }

// fileStamp changes whenever a file does, so that an unchanged file need not be read. It is 0 if nothing is there.
type fileStamp uint64

// computeStamp takes nil for a path that does not exist. A directory's stamp ignores its entries.
func computeStamp(info fs.FileInfo) fileStamp {
	if info == nil {
		return 0
	}
	const multiplier = 0x9e3779b97f4a7c15
	stamp := uint64(info.Mode()) * multiplier
	if !info.IsDir() {
		for _, part := range []int64{getChangeTime(info).UnixNano(), info.ModTime().UnixNano(), info.Size(), int64(getInode(info))} {
			stamp = (stamp ^ uint64(part)) * multiplier
			stamp ^= stamp >> 32
		}
	}
	return fileStamp(stamp<<1 | 1)
}

// getChangeTime returns ctime, which a program cannot set, or else the modification time.
func getChangeTime(info fs.FileInfo) time.Time {
	if all := times.Get(info); all.HasChangeTime() {
		return all.ChangeTime()
	}
	return info.ModTime()
}

// isRecordable is false for sockets, pipes and devices, which count as absent.
func isRecordable(info fs.FileInfo) bool {
	return info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) == 0
}

// location is a path within a directory that links cannot lead out of.
type location struct {
	root *os.Root
	name string
}

func (l location) getAbsolutePath() string { return filepath.Join(l.root.Name(), l.name) }

// stat returns nil if nothing recordable is there.
func (l location) stat() fs.FileInfo {
	info, err := l.lstat()
	if err != nil || !isRecordable(info) {
		return nil
	}
	return info
}

// open returns a file's content or a link's target.
func (l location) open(info fs.FileInfo) (io.ReadCloser, error) {
	if !info.Mode().IsRegular() {
		target, err := l.root.Readlink(l.name)
		return io.NopCloser(strings.NewReader(target)), err
	}
	return l.openFile(info)
}

var errReplaced = errors.New("it was replaced while it was being read")

func (l location) openThroughRoot() (*os.File, error) {
	return l.root.OpenFile(l.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// openFile fails if the file is no longer the one that info describes, so that it never follows a new link or waits on a pipe.
func (l location) openFile(info fs.FileInfo) (*os.File, error) {
	file, err := l.openForReading()
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, errors.Join(errReplaced, file.Close())
	}
	return file, nil
}

func (l location) readContent(info fs.FileInfo) ([]byte, error) {
	reader, err := l.open(info)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(reader)
	return content.Bytes(), err
}

// describeWithoutContent returns the version of a missing path or a directory. For a file or link, the hash is unreadableHash.
func describeWithoutContent(info fs.FileInfo) Version {
	switch {
	case info == nil:
		return Version{}
	case info.IsDir():
		return Version{directoryHash, info.Mode() & recordedModeBits}
	}
	return Version{unreadableHash, info.Mode() & recordedModeBits}
}

// readVersion hashes what info describes, and stores nothing.
func (l location) readVersion(info fs.FileInfo) Version {
	version := describeWithoutContent(info)
	if version.Hash != unreadableHash {
		return version
	}
	reader, err := l.open(info)
	if err != nil {
		return version
	}
	defer reader.Close()
	hasher := sha256.New()
	if _, err := io.CopyBuffer(hasher, struct{ io.Reader }{reader}, make([]byte, min(info.Size()+1, copyBufferBytes))); err == nil {
		version.Hash = formatHash(hasher)
	}
	return version
}

// listNames returns the entries of a directory.
func (l location) listNames() ([]string, error) {
	directory, err := l.openDirectory()
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	return directory.Readdirnames(-1)
}

// listInfos describes the entries of a directory.
func (l location) listInfos() ([]fs.FileInfo, error) {
	directory, err := l.openDirectory()
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	return directory.Readdir(-1)
}

func (l location) openDirectory() (*os.File, error) {
	return l.root.Open(l.name + "/.") // The dot makes it fail on a pipe.
}
