package mcp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"duscode/backend/mcp/review"
)

// A tool's Allow is kept in the record of its server, so it ends with that server's approval. An "allow"
// in settings.json has only a name, and counts for the one server that the name can mean.

// ToolOwner is the approved server that offers a tool.
type ToolOwner struct {
	server *server
	tool   string // without the server's name
}

// FindToolOwner returns the server whose tool has that whole name in a project.
func (s *Servers) FindToolOwner(project, name string) (owner ToolOwner, found bool) {
	servers, _ := s.all(project) // List reports it
	for _, server := range servers {
		tool, hasPrefix := strings.CutPrefix(name, server.name+".")
		if !hasPrefix {
			continue
		}
		isNamed := func(offered review.Tool) bool { return offered.Name == tool }
		if approved := server.offered(); approved != nil && slices.ContainsFunc(approved.offer.AllTools(), isNamed) {
			return ToolOwner{server, tool}, true
		}
	}
	return ToolOwner{}, false
}

// IsAllowed reports whether the user set this server's tool to Allow.
func (o ToolOwner) IsAllowed() bool {
	record, _ := o.server.record.Get() // a record that cannot be read allows nothing
	return slices.Contains(record.AllowedTools, o.tool)
}

// SetAllowed sets this server's tool to Allow, or takes that back.
func (o ToolOwner) SetAllowed(isAllowed bool) error {
	return o.server.update(func(record *review.Record) error {
		record.AllowedTools = slices.DeleteFunc(record.AllowedTools, func(tool string) bool { return tool == o.tool })
		if isAllowed {
			record.AllowedTools = append(record.AllowedTools, o.tool)
		}
		return nil
	})
}

// OwnsName reports whether an "allow" in settings.json means this server.
func (o ToolOwner) OwnsName() bool { return o.server.ownsName() }

// ownsName is true of the user's own server, and of a project's server if nothing else of its name has been reviewed.
func (s *server) ownsName() bool {
	return s.source == User || !s.Reserved(s.name) && len(s.listNamesakeKeys()) == 0
}

// listNamesakeKeys returns the keys of the other servers of this name that have a record, in any project.
func (s *server) listNamesakeKeys() (keys []string) {
	plainName, _, _ := strings.Cut(s.key, ".")
	entries, _ := os.ReadDir(filepath.Dir(s.record.Path))
	for _, entry := range entries {
		key, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if name, _, _ := strings.Cut(key, "."); isRecord && name == plainName && key != s.key {
			keys = append(keys, key)
		}
	}
	return keys
}

// preserveNamesakeAllows runs before a project's server gets its first record. If a server of another project has
// owned the name so far, its entries in settings.json move into its own record.
func (s *server) preserveNamesakeAllows() error {
	keys := s.listNamesakeKeys()
	if _, err := os.Stat(s.record.Path); err == nil || len(keys) != 1 || keys[0] == keyOf(s.name, User, "") || s.Reserved(s.name) {
		return nil
	}
	namesake := review.File{Path: filepath.Join(filepath.Dir(s.record.Path), keys[0]+".json")}
	_, err := namesake.Update(func(record *review.Record) error {
		revoked, err := s.Disallow(s.listToolNames(record.Offer))
		for _, name := range revoked {
			record.AllowedTools = append(record.AllowedTools, strings.TrimPrefix(name, s.name+"."))
		}
		return err
	})
	return err
}

// revokeAllows takes back the Allow of tools, given by their whole names, unless the name means the user's own server and this is another.
func (s *server) revokeAllows(record *review.Record, names []string) error {
	record.AllowedTools = slices.DeleteFunc(record.AllowedTools, func(tool string) bool { return slices.Contains(names, s.name+"."+tool) })
	if s.source == Project && slices.Contains(s.listNamesakeKeys(), keyOf(s.name, User, "")) {
		return nil
	}
	_, err := s.Disallow(names)
	return err
}

func (s *server) listToolNames(offer *review.Offer) (names []string) {
	if offer != nil {
		for _, tool := range offer.AllTools() {
			names = append(names, s.name+"."+tool.Name)
		}
	}
	return names
}
