package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"duscode/backend/mcp/mcpconfig"
	"duscode/backend/mcp/review"
	"duscode/backend/netguard"
	"duscode/backend/oauth"
)

// Disconnect deletes the user's own server, with its approval, sign-in and log. Its folder and the keys
// that it named stay. A project's server goes back to needing review. It implements connectors.Source.
func (s *Servers) Disconnect(ctx context.Context, project, id string) (remark string, err error) {
	server, err := s.find(project, strings.TrimPrefix(id, idPrefix))
	if err != nil {
		return "", err
	}
	if err := server.checkVaultOpen(); err != nil {
		return "", err
	}
	defer s.options.Changed()
	if server.source == User {
		if err := s.userFile().Put(map[string]*mcpconfig.Server{server.name: nil}); err != nil {
			return "", err
		}
	}
	return server.forget(ctx)
}

// checkVaultOpen fails if the server may have a sign-in that cannot be revoked and deleted now.
func (s *server) checkVaultOpen() error {
	if s.config.URL == "" {
		return nil
	}
	if _, err := s.Vault.Names(); err != nil {
		return fmt.Errorf("the server %s was left as it is, since its sign-in cannot be revoked now: %w", s.name, err)
	}
	return nil
}

// forget ends a server and deletes what Duscode remembers of it. It returns what is left for the user to do.
func (s *server) forget(ctx context.Context) (remark string, err error) {
	s.servers.stopWhere(func(r *runner) bool { return r.id.key == s.key })
	record, _ := s.record.Get() // a record that cannot be read names no tool
	if err := s.revokeAllows(&review.Record{}, s.listToolNames(record.Offer)); err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(s.record.Path), os.RemoveAll(s.logPath())); err != nil || s.config.URL == "" {
		return "", err
	}
	decide := func(ctx context.Context, target netguard.Target) error {
		if s.reachesAnyway(s.config.URL, target) {
			return nil
		}
		return netguard.PublicOnly(ctx, target)
	}
	names, err := s.Vault.Names()
	for _, name := range names {
		if !strings.HasPrefix(name, s.tokenPrefix()) {
			continue
		}
		grant, unread := oauth.Stored{Vault: s.Vault, Name: name}.Load()
		if unread != nil || grant.RevokeURL == "" || grant.Revoke(ctx, s.Guard.Client(decide)) != nil {
			remark = "Duscode has deleted its sign-in to " + s.name + ", but could not revoke it. To end it for good, remove Duscode in that service's settings too."
		}
		err = errors.Join(err, s.Vault.Remove(name))
	}
	return remark, err
}
