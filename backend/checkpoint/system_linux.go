package checkpoint

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// cloneFile creates a file that shares the disk blocks of source, as Btrfs and XFS can.
func cloneFile(source *os.File, destinationPath string) error {
	destination, err := os.OpenFile(destinationPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(unix.IoctlFileClone(int(destination.Fd()), int(source.Fd())), destination.Close())
}

// openDirectly takes one system call, where os.Root takes one for each component, and follows no link at all.
// It returns errors.ErrUnsupported before Linux 5.6, and under a container's filter.
func (l location) openDirectly(flags uint64) (*os.File, error) {
	path := l.getAbsolutePath()
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if errors.Is(err, unix.EPERM) {
		return nil, errors.ErrUnsupported
	} else if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

func (l location) openForReading() (*os.File, error) {
	file, err := l.openDirectly(unix.O_RDONLY | unix.O_NONBLOCK)
	if errors.Is(err, errors.ErrUnsupported) {
		return l.openThroughRoot()
	}
	return file, err
}

// lstat fails for a path below a link, as after a directory was moved and a link put in its place.
func (l location) lstat() (fs.FileInfo, error) {
	file, err := l.openDirectly(unix.O_PATH | unix.O_NOFOLLOW)
	if errors.Is(err, errors.ErrUnsupported) {
		return l.root.Lstat(l.name)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}
