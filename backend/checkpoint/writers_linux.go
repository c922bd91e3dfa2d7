package checkpoint

import (
	"errors"
	"io/fs"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// isOpenForWriting asks for a read lease, which the kernel refuses while any process can write to the file.
// isKnown is false where leases do not work, as for another user's file.
func isOpenForWriting(file location, info fs.FileInfo) (isOpen, isKnown bool) {
	opened, err := file.openFile(info)
	if err != nil {
		return false, false
	}
	defer opened.Close()
	if _, err := unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != nil {
		return true, errors.Is(err, unix.EAGAIN)
	}
	_, _ = unix.FcntlInt(opened.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // Closing releases it too.
	return false, true
}

// closeWatcher notices when any process closes certain files after opening them for writing.
// It is not safe for concurrent use.
type closeWatcher struct {
	inotify   int
	wasClosed map[int32]bool // by watch descriptor
}

// watch returns 0 if the file cannot be watched.
func (c *closeWatcher) watch(file location, info fs.FileInfo) (id int32) {
	if c.wasClosed == nil {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return 0
		}
		c.inotify, c.wasClosed = fd, map[int32]bool{}
	}
	opened, err := file.openFile(info)
	if err != nil {
		return 0
	}
	defer opened.Close()
	descriptor, err := unix.InotifyAddWatch(c.inotify, "/proc/self/fd/"+strconv.Itoa(int(opened.Fd())), unix.IN_CLOSE_WRITE)
	if err != nil {
		return 0
	}
	c.wasClosed[int32(descriptor)] = false
	return int32(descriptor)
}

// takeClose reports whether the file was closed since the last call. The kernel joins repeated events, so they cannot be counted.
func (c *closeWatcher) takeClose(id int32) bool {
	if id == 0 {
		return false
	}
	var events [64]unix.InotifyEvent // Events about a watched file carry no name.
	for {
		length, err := unix.Read(c.inotify, unsafe.Slice((*byte)(unsafe.Pointer(&events)), unsafe.Sizeof(events)))
		if err != nil {
			wasClosed := c.wasClosed[id]
			c.wasClosed[id] = false
			return wasClosed
		}
		for _, event := range events[:length/unix.SizeofInotifyEvent] {
			if _, isWatched := c.wasClosed[event.Wd]; isWatched && event.Mask&unix.IN_CLOSE_WRITE != 0 {
				c.wasClosed[event.Wd] = true
			}
		}
	}
}

func (c *closeWatcher) unwatch(id int32) {
	if id != 0 {
		_, _ = unix.InotifyRmWatch(c.inotify, uint32(id)) // It fails if the file was deleted.
		delete(c.wasClosed, id)
	}
}

func (c *closeWatcher) close() {
	if c.wasClosed != nil {
		go unix.Close(c.inotify) // The kernel takes some milliseconds to close one.
	}
}
