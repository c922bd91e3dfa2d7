package sandbox

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	kind        = "seatbelt"
	sandboxExec = "/usr/bin/sandbox-exec"
)

// jail runs commands under Seatbelt. They share the host's localhost.
type jail struct {
	proxyAddress string

	mu          sync.Mutex
	supervisors []int
}

func openJail() (*jail, net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	return &jail{proxyAddress: listener.Addr().String()}, listener, nil
}

func (j *jail) start(ctx context.Context, view view, job job) (func() (int, error), error) {
	_, foreign, err := j.listeners()
	if err != nil {
		return nil, err
	}
	if err := job.beginUntraced(); err != nil {
		return nil, err
	}
	for _, settings := range view.settings {
		if settings.Variable != "" {
			job.env = append(job.env, settings.Variable+"="+settings.Path)
		}
	}
	job.argv = slices.Concat([]string{sandboxExec, "-p", view.seatbeltProfile(foreign)}, job.argv)
	pid, wait, err := startSupervised(ctx, job)
	if err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.supervisors = append(j.supervisors, pid)
	return func() (int, error) {
		code, err := wait()
		j.mu.Lock()
		defer j.mu.Unlock()
		j.supervisors = slices.DeleteFunc(j.supervisors, func(other int) bool { return other == pid })
		return code, err
	}, nil
}

func (j *jail) dial(ctx context.Context, port int) (net.Conn, error) {
	if !slices.Contains(j.ports(), port) {
		return nil, fmt.Errorf("nothing in this session listens on port %d", port)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("localhost", strconv.Itoa(port)))
}

func (j *jail) ports() []int {
	own, _, _ := j.listeners()
	return own
}

// listeners splits the listening ports, but the proxy's, into the session's
// own and those of other programs.
func (j *jail) listeners() (own, foreign []int, err error) {
	table, err := exec.Command("/usr/sbin/netstat", "-an", "-p", "tcp").Output()
	if err != nil {
		return nil, nil, fmt.Errorf("list the ports in use: %w", err)
	}
	own = j.ownPorts()
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 5 && fields[5] == "LISTEN" {
			port := trailingPort(fields[3])
			if port != 0 && port != trailingPort(j.proxyAddress) && !slices.Contains(own, port) {
				foreign = append(foreign, port)
			}
		}
	}
	return own, foreign, nil
}

func (j *jail) ownPorts() []int {
	j.mu.Lock()
	supervisors := slices.Clone(j.supervisors)
	j.mu.Unlock()
	if len(supervisors) == 0 {
		return nil
	}
	parents, _ := processTable()
	var pids []string
	for _, pid := range append(descendants(parents, supervisors...), supervisors...) {
		pids = append(pids, strconv.Itoa(pid))
	}
	// lsof fails when it finds nothing.
	names, _ := exec.Command("/usr/sbin/lsof", "-nP", "-a", "-iTCP", "-sTCP:LISTEN", "-Fn", "-p", strings.Join(pids, ",")).Output()
	var ports []int
	for name := range strings.FieldsSeq(string(names)) {
		if strings.HasPrefix(name, "n") {
			ports = append(ports, trailingPort(name))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

func trailingPort(address string) int {
	port, _ := strconv.Atoi(address[strings.LastIndexAny(address, ".:")+1:])
	return port
}

func (*jail) close() {}

func explain(err error) Status {
	return Status{
		Reason: "Seatbelt could not start: " + err.Error(),
		Fix:    "Start Duscode from the Finder or a plain terminal: macOS does not allow one sandbox inside another.",
	}
}

func runPlatformHelper(role string) error { return fmt.Errorf("unknown helper %q", role) }
