//go:build unix

package checkpoint

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

func getInode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// getDiskSpace returns the free and total bytes of the file system that holds a directory.
func getDiskSpace(directory string) (free, total int64, err error) {
	var stats unix.Statfs_t
	err = unix.Statfs(directory, &stats)
	blockSize := uint64(stats.Bsize)
	return int64(stats.Bavail * blockSize), int64(stats.Blocks * blockSize), err
}
