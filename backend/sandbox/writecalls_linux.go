package sandbox

import (
	"bytes"
	"encoding/binary"
	"maps"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	writingOpenFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC
	noArgument       = -1
)

// pathArgument gives the indexes of a system call's directory descriptor and path. Either may be noArgument.
type pathArgument struct{ directoryIndex, nameIndex int }

func plainPath(index int) pathArgument    { return pathArgument{noArgument, index} }
func relativePath(index int) pathArgument { return pathArgument{index, index + 1} }

type flagsMeaning int

const (
	noFlags flagsMeaning = iota
	openFlags
	openHowPointer
	renameFlags
	linkFlags
	chmodFlags
)

// writeSyscall describes the arguments of a system call that changes a file's content, mode or name.
// Calls that need a descriptor open for writing are left out, since its open was reported.
type writeSyscall struct {
	kind         WriteKind
	path, source pathArgument
	flagsMeaning flagsMeaning
	flagsIndex   int
}

var getWriteSyscalls = sync.OnceValue(func() map[uint32]writeSyscall {
	calls := map[uint32]writeSyscall{
		unix.SYS_OPENAT:    {kind: OpenForWriting, path: relativePath(0), flagsMeaning: openFlags, flagsIndex: 2},
		unix.SYS_OPENAT2:   {kind: OpenForWriting, path: relativePath(0), flagsMeaning: openHowPointer, flagsIndex: 2},
		unix.SYS_TRUNCATE:  {kind: Modify, path: plainPath(0)},
		unix.SYS_FCHMOD:    {kind: Modify, path: pathArgument{0, noArgument}},
		unix.SYS_FCHMODAT:  {kind: Modify, path: relativePath(0)},
		unix.SYS_FCHMODAT2: {kind: Modify, path: relativePath(0), flagsMeaning: chmodFlags, flagsIndex: 3},
		unix.SYS_MKDIRAT:   {kind: Create, path: relativePath(0)},
		unix.SYS_MKNODAT:   {kind: Create, path: relativePath(0)},
		unix.SYS_SYMLINKAT: {kind: Create, path: relativePath(1)},
		unix.SYS_UNLINKAT:  {kind: Remove, path: relativePath(0)},
		sysRenameat:        {kind: Rename, source: relativePath(0), path: relativePath(2)},
		unix.SYS_RENAMEAT2: {kind: Rename, source: relativePath(0), path: relativePath(2), flagsMeaning: renameFlags, flagsIndex: 4},
		unix.SYS_LINKAT:    {kind: HardLink, source: relativePath(0), path: relativePath(2), flagsMeaning: linkFlags, flagsIndex: 4},
	}
	maps.Copy(calls, legacyWriteSyscalls)
	return calls
})

// remappingSyscalls can give the project another path, in a user namespace that a command creates for itself.
var remappingSyscalls = []uint32{unix.SYS_MOUNT, unix.SYS_MOVE_MOUNT, unix.SYS_CHROOT}

// decode reads a call's arguments from the caller. It returns false for a call that changes nothing.
func (s writeSyscall) decode(call notification, resolver *pathResolver) (write Write, isWrite bool, err error) {
	write.Kind = s.kind
	followPath, followSource := s.kind == OpenForWriting || s.kind == Modify, false
	flags := call.arguments[s.flagsIndex]
	switch s.flagsMeaning {
	case openHowPointer:
		var how [8]byte
		if _, err := call.readMemory(flags, how[:]); err != nil {
			return write, false, err
		}
		flags = binary.NativeEndian.Uint64(how[:])
		fallthrough
	case openFlags:
		if flags&writingOpenFlags == 0 || flags&(unix.O_DIRECTORY|unix.O_PATH) != 0 { // O_TMPFILE includes O_DIRECTORY.
			return write, false, nil
		}
		followPath = flags&(unix.O_NOFOLLOW|unix.O_EXCL) == 0
	case renameFlags:
		if flags&unix.RENAME_EXCHANGE != 0 {
			write.Kind = Exchange
		}
	case linkFlags:
		followSource = flags&unix.AT_SYMLINK_FOLLOW != 0
	case chmodFlags:
		followPath = flags&unix.AT_SYMLINK_NOFOLLOW == 0
	case noFlags:
	}

	write.Path, err = call.resolveArgument(resolver, s.path, followPath)
	if err == nil && (s.kind == Rename || s.kind == HardLink) {
		write.Source, err = call.resolveArgument(resolver, s.source, followSource)
	}
	return write, true, err
}

func (n notification) resolveArgument(resolver *pathResolver, argument pathArgument, followLink bool) (string, error) {
	directory, name := int32(unix.AT_FDCWD), ""
	if argument.directoryIndex != noArgument {
		directory = int32(n.arguments[argument.directoryIndex])
	}
	if argument.nameIndex != noArgument {
		var err error
		if name, err = n.readString(n.arguments[argument.nameIndex]); err != nil {
			return "", err
		}
	}
	return resolver.resolve(n.thread, directory, name, followLink)
}

// readString reads a path. No read crosses a page boundary, since the next page may be unmapped.
func (n notification) readString(address uint64) (string, error) {
	var buffer [unix.PathMax]byte
	const chunkSize = 512
	pageSize := uint64(os.Getpagesize())
	for length := 0; length < len(buffer); {
		next := address + uint64(length)
		size := min(chunkSize, int(pageSize-next%pageSize), len(buffer)-length)
		count, err := n.readMemory(next, buffer[length:length+size])
		if err != nil {
			return "", err
		}
		if end := bytes.IndexByte(buffer[length:length+count], 0); end >= 0 {
			return string(buffer[:length+end]), nil
		}
		length += size
	}
	return "", unix.ENAMETOOLONG
}
