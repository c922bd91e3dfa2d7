package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"duscode/backend/netguard"
)

const (
	// ownServerGrace lets a server that the command has just started claim a
	// port that the host uses too, before the user is asked about the host's.
	ownServerGrace = time.Second
	// hostTableAge spares a test suite from listing the host's ports on each connection.
	hostTableAge = 200 * time.Millisecond
)

// hostPorts leads one command's connections to the host's localhost, when
// only the host listens on the port. It holds no port in the sandbox, so each
// connection is judged alone and the session can still use the port itself.
type hostPorts struct {
	jail     *jail
	listener *syscallListener
	dial     netguard.DialFunc

	mu        sync.Mutex
	listening map[int]int
	listed    time.Time
	firstSeen map[int]time.Time
}

func newHostPorts(jail *jail, listener *syscallListener, dial netguard.DialFunc) *hostPorts {
	return &hostPorts{jail: jail, listener: listener, dial: dial, firstSeen: map[int]time.Time{}}
}

// divert reports whether it has connected the socket of a connect call itself.
func (h *hostPorts) divert(ctx context.Context, call notification) bool {
	to := call.readConnectAddress()
	port, ip := int(to.Port()), to.Addr().Unmap()
	isLocalhost := ip == netip.AddrFrom4([4]byte{127, 0, 0, 1}) || ip == netip.IPv6Loopback()
	if !isLocalhost || to.String() == h.jail.proxyAddress {
		return false
	}
	graceEnds, onHost := h.onHost(port)
	if !onHost || !h.jail.holds(fmt.Sprint("/proc/", call.thread)) {
		return false
	}
	socket, err := call.copySocket()
	if err != nil {
		return false
	}
	defer unix.Close(socket)
	if !h.listener.isBlocked(call) || h.sessionClaims(ctx, port, graceEnds) {
		return false
	}
	remote, err := h.dial(ctx, "tcp", net.JoinHostPort("localhost", strconv.Itoa(port)))
	if err != nil {
		return false
	}
	local, err := h.jail.meet(socket, to.Addr())
	if err != nil {
		_ = remote.Close()
		return false
	}
	go netguard.Splice(ctx, local, remote)
	return true
}

func (h *hostPorts) onHost(port int) (graceEnds time.Time, listening bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.listed) > hostTableAge {
		h.listening, h.listed = listenersOf("/proc/self"), time.Now()
	}
	if _, listening = h.listening[port]; listening && h.firstSeen[port].IsZero() {
		h.firstSeen[port] = time.Now()
	}
	return h.firstSeen[port].Add(ownServerGrace), listening
}

func (h *hostPorts) sessionClaims(ctx context.Context, port int, until time.Time) bool {
	for {
		if _, own := h.jail.listeners()[port]; own {
			return true
		}
		if ctx.Err() != nil || time.Now().After(until) {
			return false
		}
		time.Sleep(ownServerGrace / 20)
	}
}

// readConnectAddress returns an invalid address unless the call connects to an IP address.
func (n notification) readConnectAddress() netip.AddrPort {
	var raw [unix.SizeofSockaddrInet6]byte
	size := min(int(uint32(n.arguments[2])), len(raw))
	count, _ := n.readMemory(n.arguments[1], raw[:size])
	port := binary.BigEndian.Uint16(raw[2:])
	switch family := binary.NativeEndian.Uint16(raw[:]); {
	case family == unix.AF_INET && count >= 8:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	case family == unix.AF_INET6 && count >= 24:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])), port)
	}
	return netip.AddrPort{}
}

// copySocket returns a copy of the TCP socket that the call is connecting.
func (n notification) copySocket() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.thread))
	if err != nil {
		return -1, err
	}
	_, group, _ := strings.Cut(string(status), "\nTgid:")
	var pid int
	if _, err := fmt.Sscan(group, &pid); err != nil {
		return -1, err
	}
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	socket, err := unix.PidfdGetfd(process, int(int32(n.arguments[0])), 0)
	if err != nil {
		return -1, err
	}
	if protocol, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PROTOCOL); protocol != unix.IPPROTO_TCP {
		return -1, errors.Join(unix.EPROTONOSUPPORT, unix.Close(socket))
	}
	return socket, nil
}

// meet connects a command's socket to a listener made for it alone, and returns
// the other end. The socket never leaves the session's network.
func (j *jail) meet(socket int, ip netip.Addr) (net.Conn, error) {
	family, address := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: ip.As16()})
	if ip.Is4() {
		family, address = unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4()}
	}
	file, err := j.takeSocket(family)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	fd := int(file.Fd())
	if err := errors.Join(unix.Bind(fd, address), unix.Listen(fd, 1)); err != nil {
		return nil, err
	}
	if address, err = unix.Getsockname(fd); err != nil {
		return nil, err
	}
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	defer time.AfterFunc(connectTimeout, func() { _ = listener.Close() }).Stop()
	if err := unix.Connect(socket, address); err != nil && !errors.Is(err, unix.EINPROGRESS) {
		return nil, err
	}
	from, err := unix.Getsockname(socket)
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err != nil {
			break
		}
		if peer, ok := conn.RemoteAddr().(*net.TCPAddr); ok && peer.Port == portOf(from) && peer.AddrPort().Addr().Unmap() == ip.Unmap() {
			return conn, nil
		}
		_ = conn.Close()
	}
	return nil, err
}

func portOf(address unix.Sockaddr) int {
	switch address := address.(type) {
	case *unix.SockaddrInet4:
		return address.Port
	case *unix.SockaddrInet6:
		return address.Port
	}
	return 0
}
