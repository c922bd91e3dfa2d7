package core

import (
	"path/filepath"
	"slices"
	"strings"

	"duscode/backend/config"
	"duscode/backend/connectors"
	"duscode/backend/mcp"
	"duscode/backend/policy"
	"duscode/backend/session"
	"duscode/backend/tool"
)

// turnApps is the apps of one turn, less what the user or the project turned off.
type turnApps struct {
	*connectors.Turn
	service     *Connectors
	project     string
	file        config.ProjectFile
	permissions tool.Permissions
	// unreadable is why the project's config could not be read. It may turn any app off, so all are.
	unreadable error
}

func (s *Connectors) begin(at *place, project string, permissions tool.Permissions) *turnApps {
	a := &turnApps{service: s, project: project, permissions: permissions}
	a.file, a.unreadable = config.ReadProjectFile(project)
	a.Turn = s.registry.Begin(connectors.Place{Root: at.root, Temp: at.temp, Off: func(id string) bool { return a.unreadable != nil || a.file.AppOff(id) }})
	return a
}

// warn tells a user with apps why Dus has none.
func (a *turnApps) warn(log *session.Log) error {
	added := func(app connectors.Entry) bool {
		return app.Kind != connectors.BuiltIn && app.Status != connectors.Available
	}
	if a.unreadable == nil || !slices.ContainsFunc(a.service.List(a.project).Apps, added) {
		return nil
	}
	return log.Append(session.Event{Type: session.Notice, Text: "Apps are off until the project's config can be read. " + a.unreadable.Error()})
}

// For implements tool.Permissions. A built-in tool is Off while its app is.
func (a *turnApps) For(name string) (policy.Setting, []policy.Grant) {
	setting, grants := a.permissions.For(name)
	if id := builtInOf(name); id != "" && (a.service.registry.Off(id) || a.file.AppOff(id)) {
		setting = policy.Off
	}
	if owner, found := a.findMCPOwner(name); found {
		setting = getMCPToolSetting(owner, setting)
	}
	return setting, grants
}

// findMCPOwner returns the server that a call of this name reaches, if it reaches one.
func (a *turnApps) findMCPOwner(name string) (owner mcp.ToolOwner, found bool) {
	if !strings.Contains(name, ".") {
		return owner, false
	}
	if owner, found = a.service.core.MCP.servers.FindToolOwner(a.project, name); !found {
		return owner, false
	}
	return owner, !slices.ContainsFunc(a.Offers(), func(offer connectors.Offer) bool {
		return slices.ContainsFunc(offer.Tools, func(own tool.Tool) bool { return own.Name == name })
	})
}

// IsSavedFile implements tool.SavedFiles.
func (a *turnApps) IsSavedFile(path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.Root.Dir(), path)
	}
	return config.IsSavedFile(path)
}

// Remember implements tool.Permissions.
func (a *turnApps) Remember(scope policy.Scope, name string, grants []policy.Grant) error {
	if owner, found := a.findMCPOwner(name); found && scope == policy.ForTool {
		return a.service.core.setMCPToolSetting(owner, name, policy.AlwaysAllow)
	}
	return a.permissions.Remember(scope, name, grants)
}

func builtInOf(toolName string) (id string) {
	for _, app := range builtIns() {
		if slices.ContainsFunc(app.Tools, func(own connectors.ToolEntry) bool { return own.Name == toolName }) {
			return app.ID
		}
	}
	return ""
}

// visible drops the tools that are Off, and notes each use of a built-in one.
func (a *turnApps) visible(tools []tool.Tool) []tool.Tool {
	kept := make([]tool.Tool, 0, len(tools))
	for _, candidate := range tools {
		if setting, _ := a.For(candidate.Name); setting == policy.Off {
			continue
		}
		if id := builtInOf(candidate.Name); id != "" {
			candidate = a.watch(id, candidate)
		}
		kept = append(kept, candidate)
	}
	return kept
}

func (a *turnApps) watch(id string, watched tool.Tool) tool.Tool {
	return watched.Watched(func() { a.service.registry.Touch(id) })
}

// offers puts the connectors first, so that their tools win over a server's of the same name.
func (a *turnApps) offers() []connectors.Offer {
	offers := a.Offers()
	for _, source := range a.service.sources {
		for _, offer := range source.Offers(a.project) {
			if a.Allows(offer.ID) {
				offer.Tools = slices.Clone(offer.Tools)
				for i, own := range offer.Tools {
					offer.Tools[i] = a.watch(offer.ID, own)
				}
				offers = append(offers, offer)
			}
		}
	}
	if len(offers) == 0 {
		return nil
	}
	settings, _ := a.service.core.settings.Get() // the gate refuses an Off tool in any case
	for i, offer := range offers {
		offers[i].Tools = slices.DeleteFunc(offer.Tools, func(own tool.Tool) bool { return settings.Tools[own.Name] == policy.Off })
	}
	return slices.DeleteFunc(offers, func(offer connectors.Offer) bool { return len(offer.Tools) == 0 })
}

func (a *turnApps) tools() (all []tool.Tool) {
	for _, offer := range a.offers() {
		all = append(all, offer.Tools...)
	}
	return all
}

func (a *turnApps) briefing() string { return connectors.Briefing(a.offers()) }
