package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const kind = "bubblewrap"

// keeperScript runs a command and stays for as long as anything that it started,
// because bubblewrap ends the PID namespace with its first child. In there,
// signal 0 to -1 asks whether any other process is left. $0 is the farewell's word.
const keeperScript = `exec 9>&2 2>/dev/null
(exec "$@" 2>&9 9>&-)
code=$?
kill -s 0 -- -1 && sleep 0.05 && kill -s 0 -- -1 || exit $code
printf '\000%s%03d' "$0" $code
while kill -s 0 -- -1; do sleep 1; done`

// jail is a session's network namespace. Each command gets its own bubblewrap
// inside it, so no process has to stay around for commands to attack or for
// memory to pay for.
type jail struct {
	bwrap, nsenter string
	// user and network keep the namespaces alive.
	user, network *os.File
	proxyAddress  string

	mu      sync.Mutex
	running []int      // the bubblewraps in the network namespace
	sockets []*os.File // unconnected, for dial
}

func (j *jail) start(ctx context.Context, view view, job job) (func() (int, error), error) {
	var options options
	defer options.close()
	options.add("--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-cgroup-try",
		"--cap-drop", "ALL", "--new-session", "--die-with-parent")
	report, reporter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer report.Close()
	options.add("--info-fd", options.pass(reporter))
	if err := errors.Join(options.filterSyscalls(), options.mount(view), options.setEnv(job.env)); err != nil {
		return nil, err
	}
	options.add("--chdir", job.dir)

	launcher := j.enter()
	if view.readOnly {
		options.add("--unshare-net")
		launcher = nil
	}
	// Options travel in a file, since other users can read a command line.
	optionsFD, err := options.passData([]byte(strings.Join(options.list, "\x00") + "\x00"))
	if err != nil {
		return nil, err
	}
	if job.farewell != "" {
		job.argv = slices.Concat([]string{"/bin/sh", "-c", keeperScript, job.farewell}, job.argv)
	}
	cmd := job.command(ctx, slices.Concat(launcher, []string{j.bwrap}, theWarden().marking(), []string{"--args", optionsFD, "--"}, job.argv))
	// The command's variables, LD_PRELOAD say, must not reach the launchers.
	cmd.Dir, cmd.Env, cmd.ExtraFiles = "/", []string{}, options.files
	cmd.SysProcAttr = theWarden().attributes()
	ready := make(chan struct{})
	var init initProcess
	cmd.Cancel = func() error {
		<-ready
		init.kill()
		return cmd.Process.Kill()
	}

	withholdDescriptors()
	// The kernel kills the command when the thread that started it ends.
	runtime.LockOSThread()
	release := runtime.UnlockOSThread
	if job.dialHost != nil || job.recorder != nil {
		release, err = j.trace(ctx, job)
	}
	if err == nil {
		err = job.start(cmd)
	}
	if err != nil {
		release()
		return nil, err
	}
	options.close()
	init = findInit(report)
	close(ready)
	untrack := func() {}
	if !view.readOnly {
		untrack = j.track(cmd.Process.Pid)
	}
	return func() (int, error) {
		defer release()
		defer untrack()
		code, err := waitForExit(ctx, cmd)
		init.finish()
		return code, err
	}, nil
}

// enter returns the arguments that run a program in the session's network.
// A Go process has threads, so it cannot join a user namespace itself.
func (j *jail) enter() []string {
	path := func(file *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()) }
	return []string{j.nsenter, "--preserve-credentials", "--user=" + path(j.user), "--net=" + path(j.network), "--"}
}

func (j *jail) track(pid int) (untrack func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running = append(j.running, pid)
	return func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.running = slices.DeleteFunc(j.running, func(other int) bool { return other == pid })
	}
}

func (j *jail) close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	closeAll(append(j.sockets, j.user, j.network))
	j.sockets = nil
}

// initProcess is a pidfd for the first process of a command's PID namespace,
// or -1. The kernel ends every other process in there before that one.
type initProcess int

func findInit(report *os.File) initProcess {
	var info struct {
		PID int `json:"child-pid"`
	}
	if json.NewDecoder(report).Decode(&info) != nil {
		return -1
	}
	fd, err := unix.PidfdOpen(info.PID, 0)
	if err != nil {
		return -1
	}
	return initProcess(fd)
}

func (p initProcess) kill() { _ = unix.PidfdSendSignal(int(p), unix.SIGKILL, nil, 0) }

// finish returns once nothing of the command is left to change a file.
func (p initProcess) finish() {
	if p < 0 {
		return
	}
	p.kill()
	for {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(p), Events: unix.POLLIN}}, int(drainTime.Milliseconds()))
		if !errors.Is(err, unix.EINTR) {
			break
		}
	}
	_ = unix.Close(int(p))
}
