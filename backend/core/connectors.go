package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/pkg/browser"

	"duscode/backend/config"
	"duscode/backend/connectors"
	"duscode/backend/policy"
)

// Connectors is the service for apps: connectors, MCP servers and built-in tools.
type Connectors struct {
	core     *Core
	registry *connectors.Registry
	sources  []connectors.Source

	mu     sync.Mutex
	cancel context.CancelFunc // of the sign-in that the window last began
}

// AppList is every app, in the order of their kinds.
type AppList struct {
	Apps []connectors.Entry `json:"apps"`
	// Problem names a file that cannot be read, which keeps Dus from using apps.
	Problem string `json:"problem,omitempty"`
}

func newConnectors(c *Core) *Connectors {
	return &Connectors{core: c, registry: connectors.NewRegistry(connectors.Options{
		Home: c.home, Vault: c.vault, Guard: c.guard, Apps: apps,
		Changed: func() { c.notices.send(Notice{Topic: SettingsChanged}) },
	})}
}

// List returns the apps as a project sees them; project may be empty. It opens no vault.
func (s *Connectors) List(project string) AppList {
	others := builtIns()
	for _, source := range s.sources {
		others = append(others, source.Entries(project)...)
	}
	entries, storeErr := s.registry.Entries(others...)
	settings, settingsErr := s.core.settings.Get()
	var file config.ProjectFile
	var fileErr error
	if project != "" {
		file, fileErr = config.ReadProjectFile(project)
	}
	for i := range entries {
		entry := &entries[i]
		entry.OffInProject, entry.Tools = file.AppOff(entry.ID), slices.Clone(entry.Tools)
		for j, tool := range entry.Tools {
			entry.Tools[j].Setting = settings.Tools[tool.Name]
			if entry.Kind != connectors.MCPServers {
				continue
			}
			if owner, found := s.core.MCP.servers.FindToolOwner(project, tool.Name); found {
				entry.Tools[j].Setting = getMCPToolSetting(owner, settings.Tools[tool.Name])
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b connectors.Entry) int {
		return slices.Index(connectors.Kinds, a.Kind) - slices.Index(connectors.Kinds, b.Kind)
	})
	list := AppList{Apps: entries}
	if err := errors.Join(storeErr, settingsErr, fileErr); err != nil {
		list.Problem = err.Error()
	}
	return list
}

// Connect tests a form's values and stores the account. It waits while the user signs in through their browser.
func (s *Connectors) Connect(id string, values map[string]string) (connectors.AccountEntry, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.replaceSignIn(cancel)
	return s.registry.Connect(ctx, id, values, openInBrowser)
}

// Cancel ends a Connect that is waiting.
func (s *Connectors) Cancel() { s.replaceSignIn(nil) }

func (s *Connectors) replaceSignIn(cancel context.CancelFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cancel != nil {
		s.cancel()
	}
	s.cancel = cancel
}

// ConnectApp is Connectors.Connect for a terminal, which may have no browser: show is also given the sign-in page.
func (c *Core) ConnectApp(id string, values map[string]string, show func(page string)) (connectors.AccountEntry, error) {
	return c.Connectors.registry.Connect(context.Background(), id, values, func(page string) error {
		show(page)
		_ = openInBrowser(page)
		return nil
	})
}

var spareStdout = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = os.Stderr, os.Stderr })

// openInBrowser reports only a failure that comes at once, since some openers last as long as the browser does.
func openInBrowser(page string) error {
	spareStdout()
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(page) }()
	select {
	case err := <-opened:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

// Disconnect removes an account, which may be left empty if there is only one.
// It returns what is left for the user to do, if anything.
func (s *Connectors) Disconnect(project, id, account string) (string, error) {
	named := func(entry connectors.Entry) bool { return entry.ID == id }
	for _, source := range s.sources {
		if slices.ContainsFunc(source.Entries(project), named) {
			return source.Disconnect(context.Background(), project, id)
		}
	}
	if slices.ContainsFunc(builtIns(), named) {
		return "", fmt.Errorf("%s is built in. Turn it off in Settings → Apps & connectors", id)
	}
	return s.registry.Disconnect(context.Background(), id, account)
}

// SetEnabled lets Dus use an app, or not. It cannot lift a project's "off".
func (s *Connectors) SetEnabled(id string, enabled bool) error {
	return s.registry.SetOff(id, !enabled)
}

// SetTool sets a tool to ask, allow or off, or with "" back to its default.
// Allowing a tool that always confirms needs confirmed.
func (s *Connectors) SetTool(project, name, setting string, confirmed bool) error {
	apps := s.List(project).Apps
	confirms := func(tool connectors.ToolEntry) bool { return tool.Name == name && tool.Class == connectors.Confirm }
	if policy.Setting(setting) == policy.AlwaysAllow && !confirmed &&
		slices.ContainsFunc(apps, func(app connectors.Entry) bool { return slices.ContainsFunc(app.Tools, confirms) }) {
		return fmt.Errorf("%s would then act without showing you. Confirm that first", name)
	}
	isConnectorTool := slices.ContainsFunc(apps, func(app connectors.Entry) bool {
		isNamed := func(tool connectors.ToolEntry) bool { return tool.Name == name }
		return app.Kind != connectors.MCPServers && app.Status != connectors.Available && slices.ContainsFunc(app.Tools, isNamed)
	})
	if owner, found := s.core.MCP.servers.FindToolOwner(project, name); found && !isConnectorTool {
		return s.core.setMCPToolSetting(owner, name, policy.Setting(setting))
	}
	return s.core.changeSettings(func(settings *config.Settings) { settings.SetTool(name, policy.Setting(setting)) })
}
