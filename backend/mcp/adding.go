package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"duscode/backend/fence"
	"duscode/backend/mcp/mcpconfig"
	"duscode/backend/mcp/review"
	"duscode/backend/policy"
	"duscode/backend/vault"
)

// Added says what became of some entries.
type Added struct {
	Names []string `json:"names"`
	// Keys are the vault names that literal keys were moved to.
	Keys []string `json:"keys,omitempty"`
	// Problems says why each of the others was left out.
	Problems []string `json:"problems,omitempty"`
	// Remark is what a rename leaves for the user to do.
	Remark string `json:"remark,omitempty"`
}

func (s *Servers) secret(name string) (value string, found bool, err error) {
	if value, err = s.options.Vault.Get(name); errors.Is(err, vault.ErrNotFound) {
		return "", false, nil
	}
	return value, err == nil, err
}

// Add saves entries as the user's own, with their literal keys moved to the vault. Only the
// server named replace may exist already. It fails if it can add none.
func (s *Servers) Add(entries []mcpconfig.Entry, replace string) (Added, error) {
	existing, err := s.userFile().Entries()
	if err != nil {
		return Added{}, fmt.Errorf("%w. Fix it first, so that nothing in it is lost", err)
	}
	var added Added
	servers := map[string]*mcpconfig.Server{}
	for _, entry := range entries {
		taken := slices.ContainsFunc(existing, func(other mcpconfig.Entry) bool { return other.Name == entry.Name && other.Name != replace })
		if taken || servers[entry.Name] != nil {
			entry.Problem = errors.New("you already have a server of that name. Rename this one, or edit that one")
		}
		if entry.Problem != nil {
			added.Problems = append(added.Problems, fence.Reveal(fmt.Sprintf("%.100s: %v", cmp.Or(entry.Name, "The server"), entry.Problem)))
			continue
		}
		server, keys := entry.Server.WithoutKeys(entry.Name, func(name string) (string, bool) {
			value, found, _ := s.secret(name) // a vault that cannot be read cannot be written either
			return value, found
		})
		for _, name := range mcpconfig.SortedNames(keys) {
			if err := s.options.Vault.Set(name, keys[name]); err != nil {
				return Added{}, fmt.Errorf("%s holds a key, which cannot be moved to the vault: %w", entry.Name, err)
			}
			added.Keys = append(added.Keys, name)
		}
		servers[entry.Name], added.Names = &server, append(added.Names, entry.Name)
	}
	if len(servers) == 0 {
		return added, errors.New(cmp.Or(strings.Join(added.Problems, "\n"), "choose a server to add"))
	}
	defer s.options.Changed()
	renamed, unknown := s.find("", replace)
	if servers[replace] != nil || len(added.Problems) > 0 || unknown != nil {
		return added, s.userFile().Put(servers)
	}
	if err := renamed.checkVaultOpen(); err != nil {
		return Added{}, err
	}
	servers[replace] = nil
	if err = s.userFile().Put(servers); err == nil {
		added.Remark, err = renamed.forget(context.Background())
	}
	return added, err
}

// editable gives the user's own entry as it could be pasted, unless that would show a key.
func (s *server) editable() string {
	if s.source != User || s.launch().holdsKey {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(map[string]mcpconfig.Server{s.name: s.config}) // it came from JSON
	return text.String()
}

// SetClient gives a server the OAuth client that the user registered. For a project's server,
// it makes the user a copy.
func (s *Servers) SetClient(project, name string, client mcpconfig.OAuth) error {
	server, err := s.find(project, name)
	if err != nil {
		return err
	}
	if client.ClientID = strings.TrimSpace(client.ClientID); client.ClientID == "" {
		return errors.New("enter the client's ID")
	}
	config := server.config
	config.OAuth = client
	_, err = s.Add([]mcpconfig.Entry{{Name: name, Server: config}}, name)
	return err
}

// Found is a server in another tool's setup, or a setup that cannot be read.
type Found struct {
	ID      string         `json:"id"` // stands for all that is shown
	Tool    string         `json:"tool"`
	Path    string         `json:"path"`
	Name    string         `json:"name"`
	Launch  []policy.Field `json:"launch,omitempty"`
	Keys    []string       `json:"keys,omitempty"` // that would move to the vault
	Problem string         `json:"problem,omitempty"`

	entry mcpconfig.Entry
}

// Found lists what other tools have set up, under names that the user does not have here.
func (s *Servers) Found(project string) []Found {
	own, _ := s.userFile().Entries() // Add reports it
	all := []Found{}
	for _, setup := range mcpconfig.FindSetups(project) {
		if setup.Problem != nil {
			all = append(all, Found{ID: setup.Path, Tool: setup.Tool, Path: setup.Path, Problem: setup.Problem.Error()})
		}
		for _, entry := range setup.Entries {
			entry.Server.Disabled = false
			found := Found{ID: review.Fingerprint([]any{entry.Name, entry.Server}), Tool: setup.Tool, Path: setup.Path, Name: fence.Reveal(entry.Name), entry: entry}
			if slices.ContainsFunc(own, func(other mcpconfig.Entry) bool { return other.Name == entry.Name }) ||
				slices.ContainsFunc(all, func(other Found) bool { return other.ID == found.ID }) {
				continue
			}
			saved, keys := entry.Server.WithoutKeys(entry.Name, func(string) (string, bool) { return "", false })
			found.Launch, found.Keys = fieldsOf(saved), mcpconfig.SortedNames(keys)
			if entry.Problem != nil {
				found.Problem = entry.Problem.Error()
			}
			all = append(all, found)
		}
	}
	return all
}

// Bring adds the found servers with those ids. They still need review.
func (s *Servers) Bring(project string, ids []string) (Added, error) {
	var entries []mcpconfig.Entry
	for _, found := range s.Found(project) {
		if slices.Contains(ids, found.ID) {
			entries = append(entries, found.entry)
		}
	}
	if len(entries) < len(ids) {
		return Added{}, errors.New("the other tool's setup changed while you were reading. Look at it again")
	}
	return s.Add(entries, "")
}
