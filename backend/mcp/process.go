package mcp

import (
	"context"
	"crypto/rand"
	_ "embed" // for nodeProxy
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"duscode/backend/mcp/client"
	"duscode/backend/mcp/mcpconfig"
	"duscode/backend/netguard"
	"duscode/backend/sandbox"
)

// exitGrace is how long a server has to exit by itself, once its input has ended.
const exitGrace = 500 * time.Millisecond

//go:embed node_proxy.cjs
var nodeProxy []byte

// process is a server's command, in a sandbox of its own.
type process struct {
	box   *sandbox.Box
	piped *sandbox.Piped
	// recorder gives what the server writes in the project to the session that is calling it.
	recorder *sandbox.SharedRecorder
}

// startProcess returns the process even with an error, so that its exit can be explained.
func startProcess(ctx context.Context, s *server, filled mcpconfig.Server, host client.Host, decide netguard.Decide) (*process, *client.Session, error) {
	config, command, err := s.confinement(filled)
	if err != nil {
		return nil, nil, err
	}
	command.Stderr, command.Network = host.Log, decide
	p := &process{recorder: &sandbox.SharedRecorder{}}
	if config.Project == s.project {
		config.Recorder = p.recorder
	}
	p.box = sandbox.New(config)
	// Many servers hang or crash on the newest protocol's greeting, so the older one goes first.
	for _, version := range []string{client.LegacyVersion, ""} {
		if p.piped, err = p.box.StartPiped(context.WithoutCancel(ctx), command); err != nil {
			break
		}
		var session *client.Session
		if session, err = client.ConnectStreams(ctx, host, p.piped.Stdin, p.piped.Stdout, version); !client.IsRefusal(err) {
			return p, session, err
		}
	}
	return p, nil, err
}

func (s *server) confinement(filled mcpconfig.Server) (sandbox.Config, sandbox.Command, error) {
	caches, err := os.UserCacheDir()
	// Its packages are its own, so that no command can plant code where the server's keys are.
	cache, work := filepath.Join(caches, "duscode", "mcp", s.key), s.workFolder()
	if err = errors.Join(err, os.MkdirAll(work, 0o700), os.MkdirAll(cache, 0o700)); err != nil {
		return sandbox.Config{}, sandbox.Command{}, fmt.Errorf("its folders cannot be made: %w", err)
	}
	config := sandbox.Config{Project: work, Cache: cache, Hidden: s.Hidden, NoHome: true, Readable: s.launch().readable, Guard: s.Guard}
	command := sandbox.Command{Argv: append([]string{filled.Command}, filled.Args...), Dir: filled.Cwd, Unconfined: !s.Sandboxed()}
	switch {
	case s.source == Project:
		config.Project, config.Temp = s.project, work
	case s.config.NamesProject():
		// It still runs in its own folder, where the project's .npmrc and node_modules have no say.
		config.Project, config.Temp = s.project, work
		if !filepath.IsAbs(command.Dir) {
			command.Dir = filepath.Join(work, command.Dir)
		}
	}
	if config.Project == s.project { // what it plants there is offered with the project's next command
		command.Service, config.Registers = true, filepath.Join(s.Home, sandbox.RegistersFolder)
	}
	for _, name := range mcpconfig.SortedNames(filled.Env) {
		command.Env = append(command.Env, name+"="+filled.Env[name])
	}
	if !command.Unconfined {
		var preload string
		preload, err = writeNodeProxy(cache)
		command.Env = append(command.Env, strings.TrimSpace("NODE_OPTIONS=--require "+strconv.Quote(preload)+" "+filled.Env["NODE_OPTIONS"]))
	}
	return config, command, err
}

// writeNodeProxy goes through a root, since the server can put links in that folder.
func writeNodeProxy(folder string) (string, error) {
	const name = "duscode-proxy.cjs"
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	fresh := name + "." + rand.Text()
	if err := errors.Join(root.WriteFile(fresh, nodeProxy, 0o600), root.Rename(fresh, name)); err != nil {
		return "", err
	}
	folder, err = filepath.EvalSymlinks(folder)
	return filepath.Join(folder, name), err
}

// exitCode waits a moment, since the end of a server's output comes before that of its process.
func (p *process) exitCode() (code int, exited bool) {
	if p.piped == nil {
		return 0, false
	}
	select {
	case <-p.piped.Done():
		outcome, _ := p.piped.Wait()
		return outcome.ExitCode, !outcome.Stopped
	case <-time.After(10 * exitGrace):
		return 0, false
	}
}

func (p *process) close() {
	if p.piped != nil {
		_ = p.piped.Stdin.Close()
		select {
		case <-p.piped.Done():
		case <-time.After(exitGrace):
		}
	}
	_ = p.box.Close()
}
