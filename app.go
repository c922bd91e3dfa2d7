//go:build desktop || dev || bindings

package main

import (
	"duscode/backend/core"
	"duscode/backend/desktop"
)

// openWindow binds the services into the frontend. Run scripts/bindings after changing them.
func openWindow(c *core.Core, folder string) error {
	return desktop.Run(desktop.Options{
		Core: c,
		Services: []any{
			c.Agent, c.Projects, c.Models, c.Policy, c.Vault, c.Settings, c.Connectors, c.MCP, c.Browser, c.Services,
			c.Changes, c.History, c.Worktrees,
		},
		Assets:       assets,
		LaunchFolder: folder,
	})
}
