package checkpoint

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// cloneFile creates a file that shares the disk blocks of source, as APFS can.
func cloneFile(source *os.File, destinationPath string) error {
	return unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, destinationPath, unix.CLONE_NOOWNERCOPY)
}

func (l location) openForReading() (*os.File, error) { return l.openThroughRoot() }

func (l location) lstat() (fs.FileInfo, error) { return l.root.Lstat(l.name) }
