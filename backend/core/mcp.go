package core

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"duscode/backend/config"
	"duscode/backend/connectors"
	"duscode/backend/mcp"
	"duscode/backend/mcp/mcpconfig"
	"duscode/backend/mcp/review"
	"duscode/backend/netguard"
	"duscode/backend/policy"
	"duscode/backend/sandbox"
)

// MCP is the service for adding and reviewing MCP servers. Each project argument is a
// project's folder, or "" for the user's own servers alone.
type MCP struct {
	servers *mcp.Servers

	mu         sync.Mutex
	inspection *inspection // the one that the window last began
}

type inspection struct {
	cancel   context.CancelFunc
	progress string
}

// ServerList is a project's servers. Problem names a file that cannot be read.
type ServerList struct {
	Servers []mcp.Summary `json:"servers"`
	Problem string        `json:"problem,omitempty"`
}

// ServerForm is a server as the user typed it.
type ServerForm struct {
	Name string `json:"name"`
	Line string `json:"line"` // a command or a URL
	// Values are a command's variables or a URL's headers, one NAME=value to a line.
	Values  string `json:"values"`
	Network string `json:"network"`
}

func newMCP(c *Core) *MCP {
	servers := mcp.New(mcp.Options{
		Home: c.home, Hidden: c.hidden, Vault: c.vault, Guard: c.guard, IsRegistry: c.isRegistry, OpenBrowser: openInBrowser,
		Sandboxed: func() bool { return c.sandbox().Available },
		Reserved: func(id string) bool {
			return c.Connectors.registry.Reserved(id) || slices.ContainsFunc(builtIns(), func(app connectors.Entry) bool { return app.ID == id })
		},
		Disallow: c.disallow,
		Changed:  func() { c.notices.send(Notice{Topic: SettingsChanged}) },
	})
	c.Connectors.sources = append(c.Connectors.sources, servers)
	return &MCP{servers: servers}
}

func (c *Core) isRegistry(target netguard.Target) bool {
	return slices.ContainsFunc(c.registries(), func(registry sandbox.Registry) bool {
		return registry.Host == target.Host && registry.Port == target.Port
	})
}

func (c *Core) disallow(tools []string) ([]string, error) {
	now, err := c.settings.Get()
	allowed := slices.DeleteFunc(tools, func(name string) bool { return now.Tools[name] != policy.AlwaysAllow })
	if len(allowed) == 0 {
		return nil, err
	}
	return allowed, c.changeSettings(func(settings *config.Settings) {
		for _, name := range allowed {
			settings.SetTool(name, "")
		}
	})
}

// getMCPToolSetting returns the setting of a server's tool, given the one that settings.json has for its name.
func getMCPToolSetting(owner mcp.ToolOwner, byName policy.Setting) policy.Setting {
	switch {
	case byName != "" && byName != policy.AlwaysAllow:
		return byName
	case owner.IsAllowed() || byName == policy.AlwaysAllow && owner.OwnsName():
		return policy.AlwaysAllow
	}
	return ""
}

// setMCPToolSetting stores Allow with the server, and Ask and Off by name. It leaves an "allow" that means another server.
func (c *Core) setMCPToolSetting(owner mcp.ToolOwner, name string, setting policy.Setting) error {
	byName := setting
	if setting == policy.AlwaysAllow {
		byName = ""
	}
	err := c.changeSettings(func(settings *config.Settings) {
		if byName != "" || settings.Tools[name] != policy.AlwaysAllow || owner.OwnsName() {
			settings.SetTool(name, byName)
		}
	})
	if err != nil {
		return err
	}
	return owner.SetAllowed(setting == policy.AlwaysAllow)
}

// MCPServers is the service for a terminal, which has its own way to cancel and to show progress.
// It returns the project's folder as sessions name it.
func (c *Core) MCPServers(project string) (*mcp.Servers, string, error) {
	dir, err := projectDir(project)
	return c.MCP.servers, dir, err
}

// List starts nothing.
func (s *MCP) List(project string) ServerList {
	servers, err := s.servers.List(project)
	if err != nil {
		return ServerList{servers, err.Error()}
	}
	return ServerList{Servers: servers}
}

// Add saves a server from the form.
func (s *MCP) Add(form ServerForm) (mcp.Added, error) {
	values := map[string]string{}
	for line := range strings.Lines(form.Values) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		if at := strings.IndexAny(line, "=:"); at > 0 {
			values[strings.TrimSpace(line[:at])] = strings.Trim(strings.TrimSpace(line[at+1:]), `"'`)
		} else if line != "" {
			return mcp.Added{}, errors.New("write each variable as NAME=value, and each header as Name: value")
		}
	}
	hosts := strings.Fields(strings.ReplaceAll(form.Network, ",", " "))
	return s.servers.Add([]mcpconfig.Entry{mcpconfig.FromLine(form.Name, form.Line, values, hosts)}, "")
}

// Paste saves the servers in a text. replace names the server that is being edited, if any.
func (s *MCP) Paste(text, replace string) (mcp.Added, error) {
	entries, err := mcpconfig.ParsePasted(text)
	if err != nil {
		return mcp.Added{}, err
	}
	return s.servers.Add(entries, replace)
}

// Found lists the servers that other tools have set up.
func (s *MCP) Found(project string) []mcp.Found { return s.servers.Found(project) }

// Bring adds some of those.
func (s *MCP) Bring(project string, ids []string) (mcp.Added, error) {
	return s.servers.Bring(project, ids)
}

// Describe gives the first step of a review.
func (s *MCP) Describe(project, name string) (mcp.Detail, error) {
	return s.servers.Describe(project, name)
}

// ApproveLaunch ends the first step.
func (s *MCP) ApproveLaunch(project, name, fingerprint string) error {
	return s.servers.ApproveLaunch(project, name, fingerprint)
}

// Inspect starts the server and gives the second step. It can take minutes: see Progress and Cancel.
func (s *MCP) Inspect(project, name string) (review.Sheet, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	own := &inspection{cancel: cancel}
	s.replaceInspection(own)
	return s.servers.Inspect(ctx, project, name, func(text string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		own.progress = text
	})
}

// Progress says how Inspect is getting on, if it has anything to say.
func (s *MCP) Progress() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inspection == nil {
		return ""
	}
	return s.inspection.progress
}

// Cancel ends an Inspect that is under way.
func (s *MCP) Cancel() { s.replaceInspection(nil) }

func (s *MCP) replaceInspection(next *inspection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inspection != nil {
		s.inspection.cancel()
	}
	s.inspection = next
}

// ApproveTools ends the second step, after which Dus can use the server.
func (s *MCP) ApproveTools(project, name, fingerprint string) error {
	return s.servers.ApproveTools(project, name, fingerprint)
}

// SetHost lets a server reach a host that it was kept from, or takes that back.
func (s *MCP) SetHost(project, name, host string, allowed bool) error {
	if allowed {
		return s.servers.AllowHost(project, name, host)
	}
	return s.servers.ForgetHost(project, name, host)
}

// SetClient gives a server the OAuth client that the user registered.
func (s *MCP) SetClient(project, name, id, secret string, callbackPort int) error {
	return s.servers.SetClient(project, name, mcpconfig.OAuth{ClientID: id, ClientSecret: secret, CallbackPort: callbackPort})
}

// Log returns the end of a server's log.
func (s *MCP) Log(project, name string) (string, error) { return s.servers.Log(project, name) }

// Stop ends a server, which starts again when it is needed.
func (s *MCP) Stop(project, name string) { s.servers.Stop(project, name) }
