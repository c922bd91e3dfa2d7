package sandbox

import "golang.org/x/sys/unix"

const sysRenameat = unix.SYS_RENAMEAT

// legacyWriteSyscalls predate the calls that take a directory descriptor.
var legacyWriteSyscalls = map[uint32]writeSyscall{
	unix.SYS_OPEN:    {kind: OpenForWriting, path: plainPath(0), flagsMeaning: openFlags, flagsIndex: 1},
	unix.SYS_CREAT:   {kind: OpenForWriting, path: plainPath(0)},
	unix.SYS_CHMOD:   {kind: Modify, path: plainPath(0)},
	unix.SYS_MKDIR:   {kind: Create, path: plainPath(0)},
	unix.SYS_MKNOD:   {kind: Create, path: plainPath(0)},
	unix.SYS_SYMLINK: {kind: Create, path: plainPath(1)},
	unix.SYS_UNLINK:  {kind: Remove, path: plainPath(0)},
	unix.SYS_RMDIR:   {kind: Remove, path: plainPath(0)},
	unix.SYS_RENAME:  {kind: Rename, source: plainPath(0), path: plainPath(1)},
	unix.SYS_LINK:    {kind: HardLink, source: plainPath(0), path: plainPath(1)},
}
