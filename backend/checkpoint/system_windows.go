package checkpoint

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// cloneFile always fails: NTFS has no clones.
func cloneFile(*os.File, string) error { return errors.ErrUnsupported }

// getInode returns 0, since Windows does not put a file's id in its FileInfo.
func getInode(fs.FileInfo) uint64 { return 0 }

// getDiskSpace returns the free and total bytes of the volume that holds a directory.
func getDiskSpace(directory string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(directory)
	if err != nil {
		return 0, 0, err
	}
	var freeBytes, totalBytes uint64
	err = windows.GetDiskFreeSpaceEx(name, &freeBytes, &totalBytes, nil)
	return int64(freeBytes), int64(totalBytes), err
}

func (l location) openForReading() (*os.File, error) { return l.openThroughRoot() }

func (l location) lstat() (fs.FileInfo, error) { return l.root.Lstat(l.name) }
