package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// maxBlockedConnects bounds the connections of one command that wait for a decision.
const maxBlockedConnects = 256

// tracer answers one command's connect calls, and reports its writes to the recorder.
type tracer struct {
	listener  *syscallListener
	job       job
	hostPorts *hostPorts // nil if the command cannot reach the host's ports

	connectSlots chan struct{}
	exited       atomic.Bool

	// Only the listener's goroutine uses these. lastCallers holds each thread's latest reported write.
	lastCallers map[uint32]*tracedCaller
	resolver    pathResolver
	// setupThread is bubblewrap's, which mounts first and then only reaps processes. Its many calls write nothing.
	setupThread uint32
}

// trace serves the command that the calling thread starts next. The thread must stay locked, so that it
// ends with its goroutine. stop is called once the command's processes have exited.
func (j *jail) trace(ctx context.Context, job job) (stop func(), err error) {
	var writes map[uint32]writeSyscall
	if job.recorder != nil {
		writes = getWriteSyscalls()
	}
	listener, err := listenToSyscalls(writes)
	if err != nil {
		return func() {}, job.beginUntraced() // The host's ports stay closed.
	}
	t := &tracer{listener: listener, job: job, connectSlots: make(chan struct{}, maxBlockedConnects), lastCallers: map[uint32]*tracedCaller{}}
	if job.dialHost != nil {
		t.hostPorts = newHostPorts(j, listener, job.dialHost)
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer t.resolver.close()
		listener.serve(ctx, func(call notification) { t.handle(ctx, call) })
	}()
	return func() {
		cancel()
		t.exited.Store(true)
	}, nil
}

func (t *tracer) handle(ctx context.Context, call notification) {
	if t.setupThread == 0 && call.number == unix.SYS_MOUNT {
		t.setupThread = call.thread
	}
	if call.thread == t.setupThread {
		t.listener.resume(call)
		return
	}
	if previous := t.lastCallers[call.thread]; previous != nil {
		previous.returned.Store(true)
		delete(t.lastCallers, call.thread)
	}
	if call.number == unix.SYS_CONNECT {
		go t.handleConnect(ctx, call)
		return
	}
	if slices.Contains(remappingSyscalls, call.number) {
		t.handleRemapping(call)
		return
	}
	if t.setupThread != 0 { // Any other thread is the command's, and has the finished root.
		t.resolver.keepRoot(call.thread)
	}
	write, isWrite, err := getWriteSyscalls()[call.number].decode(call, &t.resolver)
	recorder := t.job.recorder
	switch {
	case isBadArgument(err), err == nil && !isWrite:
		t.listener.resume(call)
	case err != nil: // The process cannot be inspected, as under Yama's strictest setting.
		go t.answer(call, t.job.beginUntraced)
	case recorder.Covers(write.Path) || write.Source != "" && recorder.Covers(write.Source):
		caller := &tracedCaller{tracer: t, thread: call.thread, number: call.number}
		write.Caller, t.lastCallers[call.thread] = caller, caller
		go t.answer(call, func() error { return recorder.BeforeWrite(write) })
	default:
		t.listener.resume(call)
	}
}

// handleRemapping falls back to snapshots once paths no longer show what a command writes to.
func (t *tracer) handleRemapping(call notification) {
	if call.number == unix.SYS_CHROOT {
		if root, _ := call.resolveArgument(&t.resolver, plainPath(0), true); within(root, "/proc") { // Chromium confines itself there.
			t.listener.resume(call)
			return
		}
	}
	go t.answer(call, t.job.beginUntraced)
}

// isBadArgument reports whether the kernel will reject the call too, or its caller is gone.
func isBadArgument(err error) bool {
	errno, _ := errors.AsType[unix.Errno](err)
	return errno == unix.ENOENT || errno == unix.EFAULT || errno == unix.ELOOP || errno == unix.ESRCH
}

// answer lets a call run if prepare succeeds.
func (t *tracer) answer(call notification, prepare func() error) {
	if err := prepare(); err != nil {
		t.listener.complete(call, unix.EPERM)
		return
	}
	t.listener.resume(call)
}

func (t *tracer) handleConnect(ctx context.Context, call notification) {
	t.connectSlots <- struct{}{}
	defer func() { <-t.connectSlots }()
	if t.hostPorts != nil && t.hostPorts.divert(ctx, call) {
		t.listener.complete(call, 0)
		return
	}
	t.listener.resume(call)
}

// tracedCaller is a thread within one system call.
type tracedCaller struct {
	tracer          *tracer
	thread, number  uint32
	returned        atomic.Bool
	returnedAtTicks atomic.Int64
}

// HasReturned is true once the thread has made another reported call, blocks in a different one, has run its own code, or is gone.
func (c *tracedCaller) HasReturned() bool {
	if c.returned.Load() || c.HasExited() {
		return true
	}
	thread := getProcessPath(c.thread) + "/task/" + strconv.Itoa(int(c.thread))
	state, err := os.ReadFile(thread + "/syscall")
	number, _, _ := strings.Cut(strings.TrimSpace(string(state)), " ")
	if err == nil && (number == strconv.Itoa(int(c.number)) || number == "running" && !c.hasUsedUserTime(thread)) {
		return false
	}
	c.returned.Store(true)
	return true
}

// hasUsedUserTime reports whether the thread's time in user mode has grown since it was first asked about.
func (c *tracedCaller) hasUsedUserTime(thread string) bool {
	const userTimeIndex = 11 // among the fields after the name
	// The kernel divides a thread's time between the modes by sampling, so one tick proves nothing.
	const minTicks = 2
	stat, _ := os.ReadFile(thread + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= userTimeIndex {
		return false
	}
	ticks, _ := strconv.ParseInt(fields[userTimeIndex], 10, 64)
	c.returnedAtTicks.CompareAndSwap(0, ticks+minTicks)
	return ticks >= c.returnedAtTicks.Load()
}

func (c *tracedCaller) HasExited() bool { return c.tracer.exited.Load() }
