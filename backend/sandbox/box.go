// Package sandbox runs a session's commands so that they can write only to the
// project, read no credentials, and reach the network only through Duscode's
// proxy. It uses bubblewrap on Linux and Seatbelt on macOS.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"

	"duscode/backend/netguard"
	"duscode/backend/sandbox/protect"
)

// ErrClosed is returned by a Box that has been closed.
var ErrClosed = errors.New("the session's sandbox is closed")

// RegistersFolder is the name of Config.Registers in the Duscode folder.
const RegistersFolder = "protected"

// Config says what a Box may see and change.
type Config struct {
	// Project is the folder that commands work in and may write to.
	Project string
	// Temp is the commands' TMPDIR. It is created if missing and outlives the
	// Box. When empty, the Box uses a folder of its own and removes it on Close.
	Temp string
	// Cache holds the package caches. It defaults to a folder for this project
	// alone, so that nothing a command plants there is run outside the sandbox.
	Cache string
	// Registers is a hidden folder in which a project's boxes share which protected files
	// were approved, and which wait. When empty, the Box keeps that to itself.
	Registers string
	// Hidden lists what commands cannot read: policy.CredentialStores.
	Hidden []string
	// NoHome hides the whole home folder, except the runtimes on PATH.
	NoHome bool
	// Readable lists what can be read despite NoHome, such as a program's own folder.
	Readable []string
	// Guard vets the proxy's connections. Without one there is no way out.
	Guard *netguard.Guard
	// Recorder, if set, learns of the writes of every command that is not ReadOnly.
	Recorder Recorder
}

// Box is one session's sandbox. Its methods are safe for concurrent use.
type Box struct {
	config  Config
	prepare func() error
	watch   func() error
	connect func() error

	// Set by prepare and watch.
	layout   layout
	watchers []*protect.Watcher

	// Set by connect.
	jail  *jail
	proxy *netguard.Proxy

	background background
	trees      atomic.Int32

	closing context.Context
	stop    context.CancelFunc
	mu      sync.Mutex
	busy    sync.WaitGroup
	release sync.Once
}

// New returns a Box. It does no work until Warm or the first command.
func New(config Config) *Box {
	b := &Box{config: config}
	b.closing, b.stop = context.WithCancel(context.Background())
	b.prepare = sync.OnceValue(b.prepareFolders)
	b.watch = sync.OnceValue(b.watchFolders)
	b.connect = sync.OnceValue(b.openJail)
	return b
}

// Warm does the first command's preparations in the background.
func (b *Box) Warm() {
	go LoginPath()
	if b.enter() != nil {
		return
	}
	go func() {
		defer b.busy.Done()
		if b.connect() == nil { // Start reports the error.
			b.snapshot()
		}
	}()
}

// Close ends every command and frees the sandbox.
func (b *Box) Close() error {
	b.mu.Lock()
	b.stop()
	b.mu.Unlock()
	b.busy.Wait()

	var err error
	b.release.Do(func() {
		if b.proxy != nil {
			b.proxy.Close()
		}
		if b.jail != nil {
			b.jail.close()
		}
		for _, watcher := range b.watchers {
			watcher.Close()
		}
		err = b.layout.remove()
	})
	return err
}

// Dial connects to a port on the session's own localhost.
func (b *Box) Dial(ctx context.Context, port int) (net.Conn, error) {
	if port < 1 || port > 65535 {
		return nil, fmt.Errorf("%d is not a port: use 1 to 65535", port)
	}
	if err := b.enter(); err != nil {
		return nil, err
	}
	defer b.busy.Done()
	if err := b.connect(); err != nil {
		return nil, err
	}
	return b.jail.dial(ctx, port)
}

// Ports lists, in order, the TCP ports that sandboxed commands listen on.
func (b *Box) Ports() []int {
	if b.enter() != nil {
		return nil
	}
	defer b.busy.Done()
	if b.connect() != nil {
		return nil
	}
	return b.jail.ports()
}

// Accept records that the user approved the present content of a protected
// file, so that a command that is still running is not blamed for it.
func (b *Box) Accept(path string) {
	if b.enter() != nil {
		return
	}
	defer b.busy.Done()
	if b.connect() != nil {
		return
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(b.layout.project, path)
	}
	for _, watcher := range b.watchers {
		watcher.Accept(realPath(path))
	}
}

// EnvFiles lists the project's .env files as they are now, even where no
// sandbox works. The first call waits until the whole project has been listed.
func (b *Box) EnvFiles() []string {
	if b.enter() != nil {
		return nil
	}
	defer b.busy.Done()
	if b.watch() != nil {
		return nil
	}
	return b.watchers[0].EnvFiles()
}

// enter holds off Close until the caller has called b.busy.Done.
func (b *Box) enter() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closing.Err() != nil {
		return ErrClosed
	}
	b.busy.Add(1)
	return nil
}

func (b *Box) prepareFolders() (err error) {
	b.layout, err = newLayout(b.config)
	return err
}

func (b *Box) watchFolders() error {
	if err := b.prepare(); err != nil {
		return err
	}
	l := b.layout
	for _, root := range l.guarded() {
		watcher, err := protect.Watch(root, protect.Options{
			Skip: l.unwatched(), Keep: filepath.Join(l.cache, "set-aside"), Home: l.home, GitDir: l.repository.gitDir, Register: l.register,
		})
		if err != nil {
			return err
		}
		b.watchers = append(b.watchers, watcher)
	}
	return nil
}

func (b *Box) openJail() error {
	if err := b.watch(); err != nil {
		return err
	}
	jail, listener, err := openJail()
	if err != nil {
		return fmt.Errorf("start the sandbox: %w", err)
	}
	b.jail = jail
	if b.config.Guard == nil {
		return listener.Close()
	}
	b.proxy = netguard.NewProxy(b.config.Guard)
	go func() { _ = b.proxy.Serve(listener) }() // It ends when Close closes the proxy.
	return nil
}

func (b *Box) snapshot() []protect.Snapshot {
	snapshots := make([]protect.Snapshot, len(b.watchers))
	for i, watcher := range b.watchers {
		snapshots[i] = watcher.Snapshot()
	}
	return snapshots
}
