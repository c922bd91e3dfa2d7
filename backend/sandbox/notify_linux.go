package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is the kernel's struct seccomp_notif.
type notification struct {
	id        uint64
	thread    uint32
	_         uint32
	number    uint32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// notificationReply is the kernel's struct seccomp_notif_resp.
type notificationReply struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// syscallListener receives selected system calls of one command, each of which blocks until it is answered.
// It is no security boundary: the namespaces and mounts are.
type syscallListener struct {
	mu sync.RWMutex // keeps fd from being closed and reused during an ioctl
	fd int
}

// listenToSyscalls covers the processes that the calling thread starts from now on. The thread cannot
// be used for anything else again. It fails where another listener exists, as in some containers.
func listenToSyscalls(writes map[uint32]writeSyscall) (*syscallListener, error) {
	notify, allow := verdict(unix.SECCOMP_RET_USER_NOTIF), verdict(unix.SECCOMP_RET_ALLOW)
	program := []unix.SockFilter{load(numberAt), branch(unix.BPF_JEQ, unix.SYS_CONNECT, 0, 1), notify}
	if writes != nil {
		const mountFlagsIndex = 3 // A remount gives nothing another path.
		program = append(program, branch(unix.BPF_JEQ, unix.SYS_MOUNT, 0, 4),
			load(firstArgumentAt+8*mountFlagsIndex), branch(unix.BPF_JSET, unix.MS_REMOUNT, 1, 0), notify, allow)
		for _, number := range remappingSyscalls {
			program = append(program, branch(unix.BPF_JEQ, number, 0, 1), notify)
		}
	}
	for number, call := range writes {
		if call.flagsMeaning != openFlags {
			program = append(program, branch(unix.BPF_JEQ, number, 0, 1), notify)
			continue
		}
		program = append(program, branch(unix.BPF_JEQ, number, 0, 4),
			load(firstArgumentAt+8*uint32(call.flagsIndex)), branch(unix.BPF_JSET, writingOpenFlags, 0, 1), notify, allow)
	}
	program = append(program, allow)

	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, err
	}
	install := func(flags uintptr) (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
			flags|unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})))
		return fd, errno
	}
	fd, errno := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errno == unix.EINVAL { // Before Linux 5.19, any signal interrupts a blocked call.
		fd, errno = install(0)
	}
	if errno != 0 {
		return nil, errno
	}
	// From Linux 6.6, the caller and the listener can hand one processor back and forth, which is several times faster.
	_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return &syscallListener{fd: int(fd)}, nil
}

// serve passes each call to handle until ctx ends, after which the selected calls fail with ENOSYS.
// handle must not block, since a signal interrupts a call that has not been received yet.
func (l *syscallListener) serve(ctx context.Context, handle func(notification)) {
	defer l.close()
	cancelled, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return
	}
	signalled := make(chan struct{})
	context.AfterFunc(ctx, func() {
		_, _ = unix.Write(cancelled, binary.NativeEndian.AppendUint64(nil, 1))
		close(signalled)
	})
	defer func() {
		<-signalled
		_ = unix.Close(cancelled)
	}()

	descriptors := []unix.PollFd{{Fd: int32(l.fd), Events: unix.POLLIN}, {Fd: int32(cancelled), Events: unix.POLLIN}}
	for {
		var call notification
		if canBlockInReceive() && ctx.Err() == nil && l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) == nil {
			handle(call)
			continue
		}
		if _, err := unix.Poll(descriptors, -1); err != nil {
			continue // interrupted by a signal
		}
		if descriptors[1].Revents != 0 || descriptors[0].Revents&unix.POLLHUP != 0 {
			return
		}
		if descriptors[0].Revents&unix.POLLIN != 0 && l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) == nil {
			handle(call)
		}
	}
}

// canBlockInReceive is true from Linux 6.11, where receiving returns once the filter's last user has exited. It saves a poll for each call.
var canBlockInReceive = sync.OnceValue(func() bool {
	var system unix.Utsname
	var major, minor int
	_ = unix.Uname(&system)
	_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor)
	return major > 6 || major == 6 && minor >= 11
})

func (l *syscallListener) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = unix.Close(l.fd)
	l.fd = -1
}

// resume lets the kernel carry out the call.
func (l *syscallListener) resume(call notification) {
	l.reply(notificationReply{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE})
}

// complete ends the call without running it. An errno of 0 is success.
func (l *syscallListener) complete(call notification, errno unix.Errno) {
	l.reply(notificationReply{id: call.id, errno: -int32(errno)})
}

func (l *syscallListener) reply(reply notificationReply) {
	_ = l.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // The caller may have been killed.
}

// isBlocked reports whether the call's thread still waits, so that its id has not been reused.
func (l *syscallListener) isBlocked(call notification) bool {
	return l.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&call.id)) == nil
}

func (l *syscallListener) ioctl(request uintptr, argument unsafe.Pointer) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l.fd), request, uintptr(argument))
		if errno == 0 {
			return nil
		}
		if !errors.Is(errno, unix.EINTR) {
			return errno
		}
	}
}

// readMemory fills buffer from the caller's address space, and returns how many bytes it read.
func (n notification) readMemory(address uint64, buffer []byte) (int, error) {
	local := unix.Iovec{Base: unsafe.SliceData(buffer)}
	local.SetLen(len(buffer))
	return unix.ProcessVMReadv(int(n.thread), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(buffer)}}, 0)
}
