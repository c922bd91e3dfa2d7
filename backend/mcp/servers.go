// Package mcp runs the user's and the project's MCP servers, and offers the tools that the
// user has reviewed. A server starts only when it is reviewed or called.
package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"duscode/backend/mcp/mcpconfig"
	"duscode/backend/mcp/review"
	"duscode/backend/netguard"
	"duscode/backend/vault"
)

// Options is what servers need of the rest of Duscode.
type Options struct {
	Home       string   // the Duscode folder
	Hidden     []string // the credential stores
	Vault      *vault.Vault
	Guard      *netguard.Guard
	Sandboxed  func() bool
	IsRegistry func(netguard.Target) bool
	// OpenBrowser shows a sign-in page.
	OpenBrowser func(page string) error
	// Reserved says that a built-in app has this id.
	Reserved func(id string) bool
	// Disallow removes the "allow" of tools from settings.json, by their whole names. It returns those that had one.
	Disallow func(tools []string) ([]string, error)
	// Changed is called when a server's state has. It must not block.
	Changed func()
}

// Servers is all MCP servers of one Duscode. It is safe for concurrent use.
type Servers struct {
	options Options

	mu      sync.Mutex
	files   map[string]*mcpconfig.File // by folder
	records map[string]*review.File    // by key
	listed  map[string]listing         // by project
	runners map[runnerID]*runner
	closed  bool
	// retiring counts the servers that are being ended in the background.
	retiring sync.WaitGroup
}

// listing keeps a project's servers for as long as its two files stay the same.
type listing struct {
	own, suggested []mcpconfig.Entry
	servers        []*server
}

// New reads and starts nothing.
func New(options Options) *Servers {
	return &Servers{
		options: options, files: map[string]*mcpconfig.File{}, records: map[string]*review.File{},
		listed: map[string]listing{}, runners: map[runnerID]*runner{},
	}
}

// Close ends every server.
func (s *Servers) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.stopWhere(func(*runner) bool { return true })
	s.retiring.Wait()
}

func (s *Servers) file(folder, name string) *mcpconfig.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := filepath.Join(folder, name)
	if s.files[path] == nil {
		s.files[path] = mcpconfig.NewFile(folder, name)
	}
	return s.files[path]
}

func (s *Servers) userFile() *mcpconfig.File { return s.file(s.options.Home, mcpconfig.UserFile) }

// all returns a project's servers, the user's own first. A file that cannot be read gives an
// error, and does not hide the other's servers.
func (s *Servers) all(project string) ([]*server, error) {
	own, err := s.userFile().Entries()
	var suggested []mcpconfig.Entry
	if project != "" {
		var projectErr error
		suggested, projectErr = s.file(project, mcpconfig.ProjectFile).Entries()
		err = errors.Join(err, projectErr)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := s.listed[project]; sameRead(last.own, own) && sameRead(last.suggested, suggested) && !slices.ContainsFunc(last.servers, (*server).wasBuilt) {
		return last.servers, err
	}
	var servers []*server
	for _, entry := range own {
		servers = append(servers, s.resolve(entry, User, project))
	}
	for _, entry := range suggested {
		// A repository must not be able to stand in for a server that the user trusts.
		if !slices.ContainsFunc(own, func(other mcpconfig.Entry) bool { return other.Name == entry.Name }) {
			servers = append(servers, s.resolve(entry, Project, project))
		}
	}
	s.listed[project] = listing{own, suggested, servers}
	s.retire(project, servers)
	return servers, err
}

func sameRead(a, b []mcpconfig.Entry) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

// resolve needs s.mu.
func (s *Servers) resolve(entry mcpconfig.Entry, source Source, project string) *server {
	key := keyOf(entry.Name, source, project)
	if s.records[key] == nil {
		s.records[key] = &review.File{Path: filepath.Join(s.options.Home, "mcp-state", key+".json")}
	}
	return newServer(s, entry, source, project, key, s.records[key])
}

// keyOf names a server's files: by its own name where every file system can hold that.
func keyOf(name string, source Source, project string) string {
	plain := strings.Map(func(c rune) rune {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' {
			return c
		}
		return '-'
	}, strings.ToLower(name))
	if source == User && plain == name {
		return name
	}
	if source == User {
		project = ""
	}
	return plain + "." + review.Fingerprint([]string{project, name})[:16]
}

func (s *Servers) find(project, name string) (*server, error) {
	servers, err := s.all(project)
	var names []string
	for _, server := range servers {
		if server.name == name {
			return server, nil
		}
		names = append(names, server.name)
	}
	return nil, cmp.Or(err, fmt.Errorf("there is no MCP server named %.100q. There are: %s", name, cmp.Or(strings.Join(names, ", "), "none")))
}
